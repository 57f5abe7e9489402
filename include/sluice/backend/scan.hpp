// Scans.
//
// scan_items(exec, flow, scan, writer)
//   Puts the total at each position of an unfiltered, bounded flow. `scan` is a `scan_op`. An
//   exclusive one does not read the last position.
// sum_counts(exec, flow, offsets[, finish])
//   The saturating running sums of a bounded flow of counts, in which a rejected item counts as 0.
//   offsets[i] is the sum up to and including position i. One thread calls `finish(total)`,
//   perhaps before all offsets are written.
#pragma once

#include <sluice/backend/cpu/scan.hpp>

#if SLUICE_DETAIL_KERNELS
#include <sluice/backend/cuda/scan/count_scan.cuh>
#include <sluice/backend/cuda/scan/dispatch.cuh>
#endif
