// The histogram primitive on the CPU.
#pragma once

#include <algorithm>
#include <cuda/cmath>
#include <sluice/backend/cpu/pieces.hpp>
#include <sluice/flow/flow.hpp>
#include <sluice/runtime/execution.hpp>
#include <sluice/runtime/threads.hpp>

namespace sluice::detail::inline SLUICE_ABI {
namespace cpu {

struct count_in {
  index_t* counts;

  SLUICE_FN void operator()(const item<std::int32_t>& bin) const { ++counts[bin.value]; }
};

}  // namespace cpu

// Each piece has counters of its own, and is long enough to be worth them.
template <cpu_execution Exec, any_flow Flow>
void count_bins(Exec& exec, const Flow& numbers, std::int32_t bins, index_t* counts) {
  exec.note_call("a histogram on the CPU's threads");
  constexpr index_t cache_line_counters = 16;
  const index_t grain = max_index(cpu_grain, bins);
  const index_t pitch = bins + cache_line_counters;
  const int threads = cpu_threads();
  auto* partials = exec.template temporary<index_t>(
      min_index(threads, cuda::ceil_div(numbers.length.bound, grain)) * pitch);
  if (!exec.is_live()) return;

  const index_t n = numbers.length.get();
  const pieces work(n, max_index(grain, cuda::ceil_div(n, threads)));
  parallel_for(work.count(), [&](index_t piece) {
    const auto items = numbers.items;
    index_t* own = partials + (piece * pitch) + 1;  // own[-1] takes the items without a bin
    std::fill(own - 1, own + bins, 0);
    for (index_t i = work.begin(piece), end = work.end(piece); i < end; ++i) {
      items.visit(i, cpu::count_in{own});
    }
  });
  std::fill_n(counts, bins, 0);
  for (index_t piece = 0; piece < work.count(); ++piece) {
    const index_t* own = partials + (piece * pitch) + 1;
    for (index_t bin = 0; bin < bins; ++bin) counts[bin] += own[bin];
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
