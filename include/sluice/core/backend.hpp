// The primitives that operators call. Each back end overloads them on its kind of run, `cpu_run`
// or `gpu_run`. All of them only count their scratch while the run is planning.
//
// run_once(run, f)
//   Calls f() once, in order with the other work.
// visit_items(run, flow, f)
//   Calls f(item) once for each surviving item, in any order. If f has finish(positions), one
//   thread calls that too, at any time.
// store_items(run, flow, sink)
//   Stores the surviving items, in order unless flow.unordered, and finishes the sink.
// select_exactly(run, flow, make_sink)
//   For a filtered flow and a run that waits. Counts the survivors, and stores them in
//   make_sink(count), which it finishes. The count is 0 unless the pass is live.
// reduce_items(run, flow, reducer, out)
//   Writes the result to *out. For a reducer, see reducer.hpp.
// scan_items(run, flow, op, out)
//   The inclusive scan of an unfiltered, bounded flow. `out` has room for the bound.
// sum_counts(run, flow, offsets)
//   The saturating running sums of a bounded flow of counts, in which a rejected item counts as 0.
//   offsets[i] is the sum up to and including position i.
#pragma once

#include <sluice/core/config.hpp>
#include <sluice/host/reduce.hpp>
#include <sluice/host/scan.hpp>
#include <sluice/host/select.hpp>
#include <sluice/host/visit.hpp>

#if SLUICE_DETAIL_KERNELS
#include <sluice/cuda/routes.cuh>
#endif
