// Consecutive groups of positions.
#pragma once

#include <array>
#include <sluice/flow/flow.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct interval {
  index_t begin;
  index_t end;

  [[nodiscard]] SLUICE_FN index_t size() const { return end - begin; }
  [[nodiscard]] SLUICE_FN index_t clamp(index_t i) const {
    return min_index(max_index(i, begin), end);
  }
  [[nodiscard]] SLUICE_FN interval clip(const interval& other) const {
    return {clamp(other.begin), clamp(other.end)};
  }
};

/// `count` groups. Group g has the positions `span(g)`, from `offset(g)` to `offset(g + 1)`. Both
/// stay inside the data. If a user's offsets decrease, `span` reports it, and is empty.
template <class G>
concept grouping = requires(const G& groups, index_t g) {
  { groups.count } -> std::convertible_to<extent>;
  { groups.offset(g) } -> std::same_as<index_t>;
  { groups.span(g) } -> std::same_as<interval>;
};

struct equal_groups {
  extent count;
  index_t size;

  [[nodiscard]] SLUICE_FN index_t offset(index_t g) const { return g * size; }
  [[nodiscard]] SLUICE_FN interval span(index_t g) const { return {offset(g), offset(g + 1)}; }
};

/// The columns of a matrix. As a `grouping`, it has the positions of the transposed matrix.
struct column_groups : equal_groups {
  index_t pitch;
};

/// The same columns, once their members have been put in that order.
struct linearized_columns : equal_groups {};

/// The overlapping stretches of `size` members. As a `grouping`, it has the positions of those
/// stretches laid end to end.
struct window_groups : equal_groups {
  static constexpr bool never_empty = true;
};

template <class G>
concept full_grouping = grouping<G> && G::never_empty;

/// What a segmented flow's positions stand for: a flow of members, and the groups that they form.
template <any_flow Members, grouping Groups, bool Sized>
struct segments_of {
  static constexpr bool sized = Sized;  // the host knows the number of groups
  Members members;
  Groups groups;
};

template <bool Sized, any_flow Members, grouping Groups>
segments_of<Members, Groups, Sized> make_segments(const Members& members, const Groups& groups) {
  return {members, groups};
}

/// A flow with one position for each group. The members' origins are their positions in `in`, which
/// has the given shape.
template <bool Sized, dense_flow Flow, std::size_t Dims, grouping Groups>
auto segmented_flow(const Flow& in, const std::array<index_t, Dims>& shape, const Groups& groups) {
  auto segments = detail::make_segments<Sized>(detail::renumbered(in, shape), groups);
  return flow<fused<position_reader>, Sized, 1, true, decltype(segments)>{
      {}, groups.count, {groups.count.bound, Sized, {groups.count.bound}}, {}, false, segments};
}

/// The members, cut to the host's bound on the size of a segment.
template <class Segments>
auto longest_segment(const Segments& in) {
  auto members = in.members;
  if constexpr (std::derived_from<decltype(in.groups), equal_groups>)
    members.length = {in.groups.size};
  return members;
}

/// The positions that belong to some group.
template <grouping Groups>
SLUICE_FN interval covered_by(const Groups& groups) {
  const index_t begin = groups.offset(0);
  return {begin, max_index(begin, groups.offset(groups.count.get()))};
}

}  // namespace sluice::detail::inline SLUICE_ABI
