// Merges.
//
// merge_items(exec, flow, split, before, f)
//   The positions of an unfiltered, bounded flow before `split` are one sorted run, and the others
//   another. Calls f(item) for each item of their stable merge, in any order, where its origin is
//   its position in the flow. Unsorted runs give any of their items, at every position.
//   The flow has no steps, and its reader also has front_value(i) and back_value(i) for the runs.
// count_set<Operation>(exec, flow, split, before)
//   For the same flows. Finds what a `set_operation` keeps, and gives a plan whose `total` points
//   to the number of those. With unsorted runs, that may be anything up to the flow's length.
// visit_set<Operation>(exec, flow, split, before, plan, f)
//   Calls f(item) for each of them, as merge_items does.
#pragma once

#include <sluice/backend/cpu/merge.hpp>

#if SLUICE_DETAIL_KERNELS
#include <sluice/backend/cuda/merge/merge.cuh>
#include <sluice/backend/cuda/merge/sets.cuh>
#endif
