// Merges.
//
// merge_items(exec, flow, split, before, f)
//   The positions of an unfiltered, bounded flow before `split` are one sorted run, and the others
//   another. Calls f(item) for each item of their stable merge, in any order, where its origin is
//   its position in the flow. Unsorted runs give any of their items, at every position.
#pragma once

#include <sluice/backend/cpu/merge.hpp>

#if SLUICE_DETAIL_KERNELS
#include <sluice/backend/cuda/merge/merge.cuh>
#endif
