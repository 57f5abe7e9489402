// Reduces items whose groups come in any order. The order of the terms depends on the data alone,
// and not on the number of threads.
#pragma once

#include <bit>
#include <memory>
#include <sluice/backend/common/reduce_by_group.hpp>
#include <sluice/backend/cpu/for_each.hpp>

namespace sluice::detail::inline SLUICE_ABI {

namespace cpu {

/// The threads find the groups of this many items, and then each folds some groups.
inline constexpr index_t grouped_batch = 1 << 18;

template <reducer Reducer>
struct extend_state {
  const Reducer* fold;
  typename Reducer::state* total;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN void operator()(const item<T>& in) const {
    ::new (static_cast<void*>(total))
        typename Reducer::state(detail::extend(*fold, *total, detail::lift_item(*fold, in)));
  }
};

template <class Items, class GroupOf, reducer Reducer>
void reduce_in_batches(const Items& items, index_t n, const GroupOf& group_of, const Reducer& fold,
                       std::uint32_t* batch, typename Reducer::state* states) {
  constexpr int neighbours = 16;  // go to one thread, so that threads seldom share a cache line
  const auto shares = std::bit_floor(static_cast<unsigned>(cpu_threads()));
  for (index_t first = 0; first < n; first += grouped_batch) {
    const pieces work(min_index(grouped_batch, n - first), cpu_grain / 4);
    parallel_for(work.count(), [&](index_t piece) {
      const GroupOf own_group_of = group_of;
      const index_t end = work.end(piece);
      for (index_t i = work.begin(piece); i < end; ++i) batch[i] = own_group_of(first + i).value;
    });
    parallel_for(
        shares,
        [&](index_t share) {
          const Items own_items = items;
          const Reducer own_fold = fold;
          for (index_t i = 0; i < work.n; ++i) {
            if (((batch[i] / neighbours) & (shares - 1)) != share) continue;
            own_items.visit(first + i, extend_state<Reducer>{&own_fold, states + batch[i]});
          }
        },
        schedule::fixed);
  }
}

}  // namespace cpu

template <cpu_execution Exec, any_flow Flow, reader GroupOf, reducer Reducer>
void reduce_by_group(Exec& exec, const Flow& in, const GroupOf& group_of, const extent& /*groups*/,
                     const Reducer& fold, typename Reducer::state* states) {
  exec.note_call("a reduction of each group on the CPU's threads");
  auto* batch =
      exec.template temporary<std::uint32_t>(min_index(in.length.bound, cpu::grouped_batch));
  if (exec.is_live())
    cpu::reduce_in_batches(in.items, in.length.get(), group_of, fold, batch, states);
}

}  // namespace sluice::detail::inline SLUICE_ABI
