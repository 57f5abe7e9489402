// Both `nth_smallest` and `quantile`.
#pragma once

#include <sluice/algorithms/reduce/extremum.hpp>
#include <sluice/algorithms/reduce/reduction.hpp>
#include <sluice/algorithms/sort/segmented_sort.hpp>
#include <sluice/algorithms/sort/select_rank.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// The result of each of some sorted segments.
template <reader Members, grouping Groups, class Rank, reducer Reducer>
struct ranked_member_reader {
  Members members;
  Groups groups;
  Rank rank_among;
  Reducer fold;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<typename Reducer::result> operator()(index_t group) const {
    const interval span = groups.span(group);
    const index_t rank = rank_among(span.size());
    return {fold.finish(rank < span.size() ? detail::lift_item(fold, members(span.begin + rank))
                                           : fold.identity()),
            group, group};
  }
};

/// `Rank` gives the position among a number of items. It has the reduction's `name`, and says
/// whether that position `exists_if_any` item does.
template <class Rank, class Fallback>
struct selection_reduction : extremum_reduction<no_order, Fallback> {
  static constexpr const char* name = Rank::name;
  static constexpr bool is_selection = true;

  Rank rank_among;

  template <memory_space Space, class T>
  [[nodiscard]] first_reducer<T, Fallback> reducer_for() const {
    return detail::with_checked_fallback(first_reducer<T, Fallback>{{this->fallback}});
  }

  template <any_execution Exec, any_flow Flow>
  auto terms(Exec& exec, const Flow& in) const {
    return detail::select_rank(exec, in, rank_among, name);
  }

  template <bool NeverEmpty, any_execution Exec, class Segments>
  auto select_in_segments(Exec& exec, const Segments& given) const {
    const auto in = detail::sort_segments(exec, given, own_value{}, std::less<>{}, all_members{},
                                          demand<>{}, name);
    using value = typename decltype(in.members)::value_type;
    using plain = first_reducer<value, Fallback>;
    using used = std::conditional_t<NeverEmpty && Rank::exists_if_any && plain::is_optional,
                                    present_reducer<plain>, plain>;
    detail::check_group_fallback<used>();
    const ranked_member_reader<decltype(in.members.items), decltype(in.groups), Rank, used> read{
        in.members.items, in.groups, rank_among, used{reducer_for<Exec::memory, value>()}};
    auto results = detail::source_flow<Segments::sized>(read, in.groups.count);
    if constexpr (!lacks_fallback<used>) results.bounds = in.members.bounds;
    return results;
  }
};

template <class Rank, class Fallback>
auto make_selection(const Rank& rank_among, Fallback fallback) {
  return detail::make_reduction(
      selection_reduction<Rank, Fallback>{{std::move(fallback)}, rank_among});
}

}  // namespace sluice::detail::inline SLUICE_ABI
