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
// tile_minima(exec, flow, shift, out)
//   The least of each 2^shift items of an unfiltered flow of unsigned integers.
// least_positions(exec, keys, length, k, positions)
//   In their own order, the positions of the k > 0 least of up to `longest_selection` unsigned
//   integers, or of all if there are fewer. Ties go to the earliest.
#pragma once

#include <sluice/backend/cpu/sort.hpp>

#if SLUICE_DETAIL_KERNELS
#include <sluice/backend/cuda/sort/merge_sort.cuh>
#include <sluice/backend/cuda/sort/radix_select.cuh>
#include <sluice/backend/cuda/sort/radix_sort.cuh>
#include <sluice/backend/cuda/sort/short_rows.cuh>
#include <sluice/backend/cuda/sort/tile_minima.cuh>
#endif
