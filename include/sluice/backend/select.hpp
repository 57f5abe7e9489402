// Stream compaction and partition.
//
// store_items(exec, flow, sink)
//   Stores the survivors of a filtered flow, in order unless flow.unordered, and finishes the sink.
// compacts_in_place<Flow>(exec)
//   Whether store_items reads each item of such a flow once, before it writes that position.
// select_exactly(exec, flow, make_sink, enough = unbounded)
//   For an execution that synchronizes. Counts the survivors, and stores them in make_sink(count),
//   which it finishes. The count is 0 unless the pass is live. It may stop counting at `enough`.
// flag_table(exec, flow, lookups)
//   The bitmask of a filtered table, or none if it would not pay for that many look-ups.
// partition_items(exec, flow, test, kept, rest)
//   Stores each survivor in one of two sinks, in order, and finishes both. Calls test(value) once.
//   On the GPU, a filtered flow must be bounded.
#pragma once

#include <sluice/backend/cpu/partition.hpp>
#include <sluice/backend/cpu/select.hpp>

#if SLUICE_DETAIL_KERNELS
#include <sluice/backend/cuda/select/dispatch.cuh>
#include <sluice/backend/cuda/select/partition.cuh>
#endif
