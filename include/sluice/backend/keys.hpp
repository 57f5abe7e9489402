// Unsorted keys.
//
// sum_by_key(exec, flow, limit)
//   Optional: see `sums_by_key`. Gives the `key_sums` of an unfiltered flow of under 2^32
//   `key_record`s, of which `limit` may be distinct. It may read an item more than once. Its
//   scratch is proportional to `limit`, which must not exceed the flow's bound.
// try_fill_by_parts(exec, flow, table)
//   Comes with sum_by_key. If that is the faster way, fills a `key_table` and its summary with a
//   flow of records, and gives true.
#pragma once

#include <sluice/backend/common/key_sums.hpp>

#if SLUICE_DETAIL_KERNELS
#include <sluice/backend/cuda/keys/fill_table.cuh>
#include <sluice/backend/cuda/keys/sum_by_key.cuh>
#endif
