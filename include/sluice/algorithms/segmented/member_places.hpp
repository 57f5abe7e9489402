// From a member's position to the number of its group, or to its place in that.
#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/expand.hpp>
#include <sluice/algorithms/segmented/linearize.hpp>

namespace sluice::detail::inline SLUICE_ABI {

enum class member_fact : bool { group, place };

template <bool Remainder>
struct divided_position {
  fixed_divisor by;

  SLUICE_FN index_t operator()(index_t position) const {
    const index_t quotient = by.quotient(position);
    return Remainder ? position - (quotient * by.value()) : quotient;
  }
};

template <grouping Groups>
struct group_size_step : step {
  Groups groups;

  SLUICE_FN index_t operator()(index_t group) const { return groups.span(group).size(); }
};

template <member_fact Fact>
struct make_fact {
  using value_type = index_t;

  SLUICE_FN index_t operator()(index_t group, index_t /*position*/, index_t place) const {
    return Fact == member_fact::group ? group : place;
  }
};

struct members_left_out {
  extent members;
  extent listed;

  SLUICE_FN index_t operator()() const { return max_index(members.get() - listed.get(), 0); }
};

struct zero_after {
  position_array facts;
  extent listed;

  SLUICE_FN void operator()(const item<index_t>& in) const {
    facts.put(listed.get() + in.value, 0);
  }
};

/// The numbers of the groups, as a flow with a bound that can size scratch.
template <any_execution Exec, grouping Groups>
auto group_numbers(Exec& exec, const Groups& groups, const char* op) {
  return detail::with_host_bound(exec, detail::source_flow<false>(position_reader{}, groups.count),
                                 op);
}

/// Gives that function, for rows, columns or linearized segments.
template <member_fact Fact, any_execution Exec, any_flow Members, grouping Groups, bool Sized>
auto find_member([[maybe_unused]] Exec& exec, const segments_of<Members, Groups, Sized>& in,
                 [[maybe_unused]] const char* op) {
  if constexpr (std::is_same_v<Groups, column_groups>) {
    return divided_position<Fact == member_fact::group>{fixed_divisor(in.groups.pitch)};
  } else if constexpr (std::derived_from<Groups, equal_groups>) {
    return divided_position<Fact == member_fact::place>{fixed_divisor(in.groups.size)};
  } else {
    const index_t room = detail::with_host_bound(exec, in.members, op).length.bound;
    const auto numbers = detail::group_numbers(exec, in.groups, op);
    const auto facts = position_array::allocate(exec, room, max_index(room, numbers.length.bound));
    const auto listed = detail::expanded(exec, numbers, group_size_step<Groups>{{}, in.groups},
                                         make_fact<Fact>{}, op);
    store_items(exec, listed, detail::make_sink(facts, room_for(room)));
    // Bad offsets may leave members in no group.
    const extent rest =
        detail::stored_length(exec, room, members_left_out{in.members.length, listed.length});
    for_each_item(exec, detail::source_flow<false>(position_reader{}, rest),
                  zero_after{facts, listed.length});
    return listed_position<position_array>{facts};
  }
}

/// Pairs an item with `label(position)`.
template <class Label>
struct labelled_step : step {
  static constexpr bool reads_position = true;

  Label label;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN auto operator()(const T& value, index_t position) const
      -> cuda::std::tuple<decltype(label(position)), T> {
    return {label(position), value};
  }
};

template <class Segments, class Label, std::size_t N>
auto label_members(const Segments& in, const Label& label,
                   const std::array<index_bound, N>& bounds) {
  return detail::make_segments<Segments::sized>(
      in.members.map(labelled_step<Label>{{}, label},
                     detail::join_bounds(bounds, in.members.bounds)),
      in.groups);
}

}  // namespace sluice::detail::inline SLUICE_ABI
