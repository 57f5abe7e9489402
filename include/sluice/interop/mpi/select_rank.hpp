// nth_smallest and quantile on the whole sequence. The ranks count digits together until few
// candidates are left. Each sorts its own, and a search finds which rank has the item.
#pragma once

#include <numeric>
#include <sluice/algorithms/sort/select_rank.hpp>
#include <sluice/interop/mpi/sort.hpp>

namespace sluice::detail::inline SLUICE_ABI::mpi {

/// The running sums of how many candidates, on all ranks, have each value of `digit`.
template <any_execution Exec, dense_flow Keys>
std::vector<index_t> count_digits(Exec& exec, team& ranks, const Keys& keys,
                                  const rank_search& search, const counted_digit& digit,
                                  const char* op) {
  const execution::scratch_scope pass(exec);
  const rank_search* stored = mpi::upload(exec, std::vector{raw<rank_search>::of(search)});
  auto* counts = exec.template temporary<index_t>(digit.values);
  count_bins(exec, keys.map(candidate_digit_step{{}, stored, digit}), digit.values, counts);
  auto own = mpi::download(exec, counts, digit.values);
  std::vector<index_t> ends(own.size());
  std::ranges::transform(own, ends.begin(), [](auto& each) { return each.get(); });
  ranks.add_up(ends, op);
  std::inclusive_scan(ends.begin(), ends.end(), ends.begin());
  return ends;
}

/// This rank's candidates for position `target` of `total`, which becomes the position among them.
template <any_execution Exec, dense_flow Flow>
auto rank_candidates([[maybe_unused]] Exec& exec, [[maybe_unused]] team& ranks, const Flow& own,
                     [[maybe_unused]] index_t total, [[maybe_unused]] index_t& target,
                     [[maybe_unused]] const char* op) {
  using value = typename Flow::value_type;
  if constexpr (radix_key<value>) {
    using to_bits = sort_bits_step<radix_order<value, direction::ascending>, own_value>;
    exec.note_call("MPI_Allreduce, of the counts of a digit");
    const bool narrows = exec.is_live() && target < total && !rank_search::are_few(total, total);
    rank_search search{0, 0, target, narrows ? total : 0, 1};
    for (int left = 8 * key_bytes<value>; left > 0 && search.to_count != 0;
         left -= counted_digit_bits) {
      const counted_digit digit = counted_digit::leading(left);
      const auto ends = mpi::count_digits(exec, ranks, own.map(to_bits{}), search, digit, op);
      narrow_search{&search, digit, ends.data()}();
    }
    target = search.rank;
    const rank_search* stored = mpi::upload(exec, std::vector{raw<rank_search>::of(search)});
    return mpi::compact_and_sync(exec, own.filter(is_candidate_step<to_bits>{{}, {}, stored}), op);
  } else {
    return own;
  }
}

/// `detail::select_rank` for the whole sequence: the item is on one rank, and the others have none.
template <any_execution Exec, any_flow Flow, class Rank>
auto select_rank(Exec& exec, team& ranks, const Flow& in, const Rank& rank_among, const char* op) {
  using value = typename Flow::value_type;
  const sort_stage<own_value, std::less<>> ascending{};
  const auto own = mpi::compact_and_sync(exec, in, op);
  const index_t total = mpi::count_parts(exec, ranks, own.length.bound).total();
  index_t target = min_index(rank_among(total), total);
  const auto few = mpi::rank_candidates(exec, ranks, own, total, target, op);
  const index_t items = few.length.bound;
  auto* sorted = detail::zeroed_if_padded<value>(exec, items);
  mpi::sort_part<false>(exec, ascending, few, value_array<value>{sorted});
  const auto cuts =
      mpi::find_cuts(exec, ranks, pointer_reader<value>{sorted}, items,
                     mpi::order_of<Exec::memory, value>(ascending), {target, target + 1}, op);
  return detail::source_flow<true>(pointer_reader<value>{sorted + cuts.front()},
                                   {cuts.back() - cuts.front()});
}

}  // namespace sluice::detail::inline SLUICE_ABI::mpi
