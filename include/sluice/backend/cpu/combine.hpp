// Values for few slots are combined by each thread first, so that few atomics are needed.
#pragma once

#include <algorithm>
#include <array>
#include <sluice/backend/common/combine_by_slot.hpp>
#include <sluice/backend/cpu/for_each.hpp>

namespace sluice::detail::inline SLUICE_ABI {
namespace cpu {

template <number T, class Op>
struct combine_into {
  T* totals;
  Op op;

  SLUICE_FN void operator()(index_t at, T value) const { totals[at] = op(totals[at], value); }
};

}  // namespace cpu

template <cpu_execution Exec, any_flow Flow, class Op, class Put>
void combine_by_slot(Exec& exec, const Flow& in, index_t slots, const Op& op, const Put& put) {
  using total = cuda::std::tuple_element_t<1, typename Flow::value_type>;
  if constexpr (has_partial_totals<Op, total>) {
    constexpr index_t most_slots = partial_total_bytes / sizeof(total);
    if (slots <= most_slots) {
      exec.note_call("a loop on the CPU's threads, with totals for each");
      if (!exec.is_live()) return;
      const pieces work(in.length.get(), max_index(cpu_grain, slots));
      parallel_for(work.count(), [&](index_t piece) {
        using word = word_t<sizeof(total)>;
        const total identity = Op::template identity<total>();
        std::array<total, most_slots> totals;
        std::fill_n(totals.begin(), slots, identity);
        const auto items = in.items;
        const put_each<cpu::combine_into<total, Op>> add{{totals.data(), op}};
        for (index_t i = work.begin(piece), end = work.end(piece); i < end; ++i)
          items.visit(i, add);
        for (index_t at = 0; at < slots; ++at) {
          if (detail::bits_of<word>(totals[at]) != detail::bits_of<word>(identity))
            put(at, totals[at]);
        }
      });
      return;
    }
  }
  for_each_item(exec, in, put_each<Put>{put});
}

}  // namespace sluice::detail::inline SLUICE_ABI
