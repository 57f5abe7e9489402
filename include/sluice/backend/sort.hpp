// Sorts.
//
// radix_sort(exec, order, length, keys, sorted_keys, payload, sorted_payload)
//   A stable sort of under 2^32 keys, not tuples, in a `radix_order`. The payload may be
//   `no_payload`. It writes nothing past the real length.
// merge_sort(exec, unsorted, sorted, length, before)
//   A stable sort. The two arrays may be the same.
// sort_short_rows(exec, flow, rows, k, writer)
//   Sorts each of some `equal_groups` of an unfiltered flow of unsigned integers, stably. For j <
//   k, puts the position of row r's j-th least at r * k + j. 0 < k <= width <= `longest_short_row`.
// least_in_rows(exec, flow, rows, k, writer)
//   The same for rows of any width, and a k that `is_few_of_row`.
// sort_groups(exec, flow, groups, writer)
//   Optional: see `sorts_groups_apart`. Sorts each group of such a flow, which they cover, and puts
//   at each position that of the key which belongs there. After bad offsets, any valid position.
// tile_minima(exec, flow, shift, out)
//   The least of each 2^shift items of an unfiltered flow of unsigned integers.
// least_of_all(exec, flow, k, positions)
//   In order, the positions of the k least of under 2^32 such integers, or of all if there are
//   fewer. Ties go to the earliest. 0 < k <= `most_kept_of_row`.
#pragma once

#include <sluice/backend/cpu/least_in_rows.hpp>
#include <sluice/backend/cpu/sort.hpp>

#if SLUICE_DETAIL_KERNELS
#include <sluice/backend/cuda/sort/least_in_rows.cuh>
#include <sluice/backend/cuda/sort/least_of_all.cuh>
#include <sluice/backend/cuda/sort/merge_sort.cuh>
#include <sluice/backend/cuda/sort/radix_sort.cuh>
#include <sluice/backend/cuda/sort/short_rows.cuh>
#include <sluice/backend/cuda/sort/sort_groups.cuh>
#include <sluice/backend/cuda/sort/tile_minima.cuh>
#endif

namespace sluice::detail::inline SLUICE_ABI {

/// The back end has `sort_groups`.
template <class Exec>
concept sorts_groups_apart = gpu_execution<Exec>;

}  // namespace sluice::detail::inline SLUICE_ABI
