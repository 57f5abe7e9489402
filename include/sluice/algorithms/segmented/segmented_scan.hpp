// The running totals of each segment.
#pragma once

#include <sluice/algorithms/materialize.hpp>
#include <sluice/algorithms/segmented/linearize.hpp>
#include <sluice/backend/for_each.hpp>
#include <sluice/backend/segmented.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <grouping Groups>
struct flag_head {
  Groups groups;
  bool* heads;

  SLUICE_FN void operator()(const item<index_t>& group) const {
    const interval span = groups.span(group.value);
    if (span.size() > 0) heads[span.begin] = true;
  }
};

struct stored_heads {
  const bool* heads;

  SLUICE_FN bool operator()(index_t position) const { return heads[position]; }
};

struct regular_heads {
  fixed_divisor size;

  SLUICE_FN bool operator()(index_t position) const {
    return size.quotient(position) * size.value() == position;
  }
};

/// The function that says whether a segment starts at a position.
template <any_execution Exec, grouping Groups>
auto find_heads([[maybe_unused]] Exec& exec, const Groups& groups, [[maybe_unused]] index_t bound) {
  if constexpr (std::derived_from<Groups, equal_groups>) {
    return regular_heads{fixed_divisor(groups.size)};
  } else {
    auto* heads = exec.template temporary<bool>(bound);
    exec.zero_bytes(heads, static_cast<std::size_t>(bound));
    for_each_item(exec, detail::source_flow<false>(position_reader{}, groups.count),
                  flag_head<Groups>{groups, heads});
    return stored_heads{heads};
  }
}

/// The terms of the inclusive segmented scan that gives the totals of `Scan`.
template <reader Members, class Scan, std::predicate<index_t> Heads>
struct flagged_reader {
  Members members;
  Scan scan;
  Heads is_head;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<flagged<typename Scan::total>> operator()(index_t position) const {
    if constexpr (Scan::is_exclusive) {
      if (is_head(position)) return {{scan.init, true}, position, position};
    }
    return {{scan.term(members, position), is_head(position)}, position, position};
  }

  [[nodiscard]] SLUICE_FN const Members& wrapped() const { return members; }
};

/// An exclusive scan reads the position before, but not at a head, where a column starts.
template <reader Members, class Scan>
SLUICE_FN auto stretch_from(const flagged_reader<Members, Scan, regular_heads>& read,
                            index_t position) {
  const auto inner = stretch_from(read.members, position);
  return stretch<flagged_reader<decltype(inner.access), Scan, regular_heads>>{
      {inner.access, read.scan, read.is_head}, inner.end};
}

/// The totals of a flow of `flagged` terms, with the origins of `like`. `groups` are its segments,
/// if they are known.
template <any_execution Exec, dense_flow Terms, dense_flow Like, class Op, any_demand Later,
          class Groups = no_segments>
auto scan_flagged(Exec& exec, const Terms& terms, const Like& like, const Op& op,
                  const Later& later,
                  const index_bounds<decltype(Terms::value_type::value)>& bounds,
                  const Groups& groups = {}) {
  auto totals = detail::materialize<decltype(Terms::value_type::value)>(
      exec, like, later, [=, &exec](const auto& out) {
        if constexpr (std::is_same_v<Groups, linearized_columns>) {
          scan_columns(exec, terms, groups, op, out);
        } else {
          segmented_scan(exec, terms, op, out);
        }
      });
  totals.bounds = bounds;
  return totals;
}

/// The segmented form of `running_totals`, for linearized segments.
template <class Total, any_execution Exec, class Segments, class Op, class Init, any_demand Later>
auto scan_segments(Exec& exec, const Segments& given, const Op& op, const Init& init,
                   const Later& later, const index_bounds<Total>& bounds) {
  const auto in = detail::compact_segments(exec, given, "each");
  const extent& length = in.members.length;
  auto heads = detail::find_heads(exec, in.groups, length.bound);

  auto bound = detail::bind_op<Exec::memory, Total>(op);
  using read = flagged_reader<decltype(in.members.items), scan_op<Total, decltype(bound), Init>,
                              decltype(heads)>;
  const auto terms =
      detail::source_flow<false>(read{in.members.items, {bound, init}, heads}, length);
  return detail::make_segments<Segments::sized>(
      detail::scan_flagged(exec, terms, in.members, bound, later, bounds, in.groups), in.groups);
}

}  // namespace sluice::detail::inline SLUICE_ABI
