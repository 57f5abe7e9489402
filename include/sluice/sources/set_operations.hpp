// Each set operation is a filter of the merge. Among items that tie, the k-th of one range is the
// partner of the k-th of the other, and an item stays or goes by whether it has a partner.
#pragma once

#include <sluice/sources/merged.hpp>

namespace sluice::detail::inline SLUICE_ABI {

enum class set_operation : std::uint8_t { either, both, only_first, only_one };

/// Takes the position in both ranges of each item of the merge.
template <set_operation Operation, reader Items, class Before>
struct set_filter : step {
  static constexpr bool reads_position = true;

  value_at<Items> at;
  extent length;
  extent split;
  Before before;

  SLUICE_FN bool operator()(index_t place, index_t position) const {
    using enum set_operation;
    if (place < split.get()) {
      return Operation == either ||
             first_has_partner(place, position - place) == (Operation == both);
    }
    return (Operation == either || Operation == only_one) &&
           !second_has_partner(place, position - (place - split.get()));
  }

  /// `passed` items of the other range come before it in the merge: none of its ties, here.
  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN bool first_has_partner(index_t place, index_t passed) const {
    const auto own = at(place);
    const index_t partner = split.get() + passed + earlier_ties(own, place, 0);
    return partner < length.get() && !before(own, at(partner));
  }

  /// And all of them, here.
  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN bool second_has_partner(index_t place, index_t passed) const {
    const auto own = at(place);
    const index_t last_needed = passed - 1 - earlier_ties(own, place, split.get());
    return last_needed >= 0 && !before(at(last_needed), own);
  }

  /// Gallops back towards `start`, so that an item with few ties costs few reads.
  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN index_t earlier_ties(const read_t<Items>& own, index_t place,
                                               index_t start) const {
    index_t first = place;
    index_t reach = 1;
    for (; reach <= first - start && !before(at(first - reach), own); reach *= 2) first -= reach;
    return place - detail::partition_point(max_index(first - reach + 1, start), first,
                                           [&](index_t probe) { return before(at(probe), own); });
  }
};

struct position_array_reader {
  static constexpr bool numbers_afresh = true;
  position_array list;

  SLUICE_FN item<index_t> operator()(index_t position) const {
    return {list[position], position, position};
  }
};

template <set_operation Operation>
struct set_rule {
  static constexpr const char* name =
      std::array{"union_of", "intersection_of", "difference_of",
                 "symmetric_difference_of"}[static_cast<std::size_t>(Operation)];

  template <any_execution Exec, dense_flow Flow, class Before, any_demand Later>
  static auto apply(Exec& exec, const Flow& both, const extent& split, const Before& before,
                    const Later& /*later*/) {
    const auto bounded = detail::with_host_bound(exec, both, name);
    const position_array_reader order{detail::merged_positions(exec, bounded, split, before)};
    const set_filter<Operation, typename Flow::items_type, Before> stays{
        {}, {both.items}, both.length, split, before};
    const bool is_subset =
        Operation == set_operation::both || Operation == set_operation::only_first;
    const index_t bound = is_subset ? split.bound : both.length.bound;

    position_array kept{};
    extent length = detail::store_survivors<false>(
        exec, detail::source_flow<false>(order, bounded.length).filter(stays), name, bound, {},
        [&](index_t room) {
          return kept = position_array::allocate(exec, room, bounded.length.bound);
        });
    length.bound = bound;  // later checks that go by the bound must not depend on the data
    return detail::pick_items<false>(both, listed_position<position_array>{kept}, length);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// What `std::set_union` gives for two sorted ranges, with the origins of `concat(a, b)`.
SLUICE_DETAIL_SORTED_PAIR(union_of, detail::set_rule<detail::set_operation::either>)

/// The same for `std::set_intersection`.
SLUICE_DETAIL_SORTED_PAIR(intersection_of, detail::set_rule<detail::set_operation::both>)

/// The same for `std::set_difference`.
SLUICE_DETAIL_SORTED_PAIR(difference_of, detail::set_rule<detail::set_operation::only_first>)

/// The same for `std::set_symmetric_difference`.
SLUICE_DETAIL_SORTED_PAIR(symmetric_difference_of,
                          detail::set_rule<detail::set_operation::only_one>)

}  // namespace sluice::inline SLUICE_ABI
