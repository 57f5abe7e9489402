// Sorts.
//
// radix_sort(exec, order, length, keys, sorted_keys, payload, sorted_payload)
//   A stable sort of under 2^32 keys, not tuples, in a `radix_order`. The payload may be
//   `no_payload`. It writes nothing past the real length.
// merge_sort(exec, entries, length, before)
//   A stable sort that may overwrite `entries`. Gives the array that holds the result.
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
#include <sluice/backend/cuda/sort/tile_minima.cuh>
#endif
