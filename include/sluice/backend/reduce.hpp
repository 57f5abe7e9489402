// Reductions.
//
// reduce_items(exec, flow, reducer, out)
//   Writes the result to *out.
// count_bins(exec, flow, bins, counts)
//   How often a flow gives each of 0 to bins - 1. It ignores -1.
// combine_by_slot(exec, flow, slots, op, put)
//   Calls put(slot, value) for each (slot, value) item, in any order. It may first combine values
//   for one slot with `op`. Each slot is in [0, slots).
// reduce_by_group(exec, flow, group_of, groups, reducer, states)
//   Optional: see `reduces_by_group`. Adds to the state of each of the groups, to which an item
//   belongs if that is the value that `group_of` reads at its position.
// fold_by_key(exec, flow, key, reducer, most)
//   Optional: see `folds_by_key`. Folds the items that have the same packed `key(value)` into a few
//   `key_partials` each, in the order of their first items. With over `most` keys it may drop some,
//   but keeps more than `most`. Unless the execution synchronizes, the flow must be bounded.
#pragma once

#include <sluice/backend/cpu/combine.hpp>
#include <sluice/backend/cpu/fold_by_key.hpp>
#include <sluice/backend/cpu/histogram.hpp>
#include <sluice/backend/cpu/reduce.hpp>
#include <sluice/backend/cpu/reduce_by_group.hpp>

#if SLUICE_DETAIL_KERNELS
#include <sluice/backend/cuda/reduce/combine.cuh>
#include <sluice/backend/cuda/reduce/histogram.cuh>
#include <sluice/backend/cuda/reduce/reduce.cuh>
#include <sluice/backend/cuda/reduce/reduce_by_group.cuh>
#endif
