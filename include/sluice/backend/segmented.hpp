// Segmented and by-key reductions and scans.
//
// segmented_reduce(exec, flow, groups, reducer, writer)
//   Puts the result of group g at position g. `groups` is a `grouping`.
// reduce_columns(exec, flow, columns, reducer, writer)
//   The same for the `column_groups` of a flow in row-major order.
// segmented_scan(exec, flow, op, writer)
//   The inclusive scan of an unfiltered, bounded flow of `flagged` items, anew from each head flag.
// scan_columns(exec, flow, groups, op, writer)
//   The same, where the heads are those of `equal_groups` whose neighbours are side by side in
//   memory.
// reduce_keyed<Label, Partial, Total>(exec, keys, values, op, writer, count)
//   Optional: see `folds_runs_in_one_pass`. For each run of equal keys, puts the tuple of its
//   `run_label` and the total of its values. Writes the number of runs to *count. `Partial`
//   holds the total of a thousand values.
// scan_keyed(exec, keys, values, op, writer)
//   Optional, likewise. The inclusive scan of the values of each run.
// reduce_window_tiles(exec, items, windows, gaps, reducer, writer)
//   Optional: see `window_tiling_for`. Puts the result of each window of a reader whose origins are
//   its positions. The reducer is commutative, and `gaps` has the tiling's gap.
// total_granules(exec, items, granules, reducer, out)
//   Comes with that. The state of each of the first `granules` granules.
#pragma once

#include <sluice/backend/common/window_tiles.hpp>
#include <sluice/backend/cpu/segmented_reduce.hpp>
#include <sluice/backend/cpu/segmented_scan.hpp>

#if SLUICE_DETAIL_KERNELS
#include <sluice/backend/cuda/segmented/reduce.cuh>
#include <sluice/backend/cuda/segmented/reduce_by_key.cuh>
#include <sluice/backend/cuda/segmented/scan.cuh>
#include <sluice/backend/cuda/segmented/scan_columns.cuh>
#include <sluice/backend/cuda/segmented/window_tiles.cuh>
#endif
