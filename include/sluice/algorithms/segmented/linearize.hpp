// For stages that work along each segment: the members segment after segment, with no gaps.
#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/lengths.hpp>
#include <sluice/base/search.hpp>
#include <sluice/flow/grouping.hpp>
#include <sluice/flow/stretch.hpp>
#include <sluice/functional/coordinates.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// The same groups, once position p of their members has become `move(p)`.
template <grouping Groups, class Move>
struct moved_groups {
  extent count;
  Groups groups;
  Move move;

  [[nodiscard]] SLUICE_FN index_t offset(index_t g) const { return move(groups.offset(g)); }
  [[nodiscard]] SLUICE_FN interval span(index_t g) const {
    const interval before = groups.span(g);
    return {move(before.begin), move(before.end)};
  }
};

struct items_in_groups {
  index_t size;

  SLUICE_FN index_t operator()(index_t groups) const { return groups * size; }
};

struct down_the_columns {
  fixed_divisor rows;
  index_t pitch;

  SLUICE_FN index_t operator()(index_t position) const {
    const index_t column = rows.quotient(position);
    return ((position - (column * rows.value())) * pitch) + column;
  }
};

template <reader Base>
SLUICE_FN stretch<picked_reader<Base, even_offsets>> stretch_from(
    const picked_reader<Base, down_the_columns>& read, index_t position) {
  const fixed_divisor& rows = read.pick.rows;
  return {{read.base, {position, read.pick(position), read.pick.pitch}},
          (rows.quotient(position) + 1) * rows.value()};
}

/// Takes `size` positions from each of some stretches, which start `pitch` apart from `first` on.
struct strided_stretches {
  fixed_divisor size;
  index_t pitch;
  index_t first = 0;

  SLUICE_FN index_t operator()(index_t position) const {
    return first + position + (size.quotient(position) * (pitch - size.value()));
  }
};

template <grouping Groups>
struct measure_groups {
  Groups groups;
  index_t* skipped;

  SLUICE_FN index_t operator()() const {
    const interval covered = detail::covered_by(groups);
    *skipped = covered.begin;
    return covered.size();
  }
};

struct add_skipped {
  const index_t* skipped;

  SLUICE_FN index_t operator()(index_t position) const { return position + *skipped; }
};

struct subtract_skipped {
  const index_t* skipped;
  extent length;

  SLUICE_FN index_t operator()(index_t position) const {
    return interval{0, length.get()}.clamp(position - *skipped);
  }
};

/// The members that belong to a segment, segment after segment.
template <any_execution Exec, dense_flow Members, grouping Groups, bool Sized>
auto linearize_segments(Exec& exec, const segments_of<Members, Groups, Sized>& in) {
  const Groups& groups = in.groups;
  if constexpr (std::derived_from<Groups, equal_groups>) {
    if (groups.count.bound != unbounded)
      (void)checked_product("each", groups.count.bound, groups.size);
    const extent length =
        detail::derive_length<Sized>(exec, groups.count, items_in_groups{groups.size});
    if constexpr (std::is_same_v<Groups, column_groups>) {
      const down_the_columns pick{fixed_divisor(groups.size), groups.pitch};
      return detail::make_segments<Sized>(detail::pick_items<Sized>(in.members, pick, length),
                                          linearized_columns{{groups.count, groups.size}});
    } else if constexpr (std::is_same_v<Groups, window_groups>) {
      const strided_stretches pick{fixed_divisor(groups.size), 1};
      return detail::make_segments<Sized>(detail::pick_items<Sized>(in.members, pick, length),
                                          equal_groups{groups.count, groups.size});
    } else {
      return detail::make_segments<Sized>(in.members.template with_length<Sized>(length), groups);
    }
  } else {
    auto* skipped = exec.template temporary<index_t>(1);
    const extent length = detail::stored_length(exec, in.members.length.bound,
                                                measure_groups<Groups>{groups, skipped});
    return detail::make_segments<Sized>(
        detail::pick_items<false>(in.members, add_skipped{skipped}, length),
        moved_groups<Groups, subtract_skipped>{groups.count, groups, {skipped, length}});
  }
}

struct survivors_before {
  position_array kept;
  extent survivors;

  SLUICE_FN index_t operator()(index_t position) const {
    return detail::partition_point(index_t{0}, survivors.get(),
                                   [&](index_t i) { return kept[i] < position; });
  }
};

/// `compact_and_bound`, for linearized segments.
template <any_execution Exec, any_flow Members, grouping Groups, bool Sized>
auto compact_segments(Exec& exec, segments_of<Members, Groups, Sized> in, const char* op) {
  in.members.unordered = false;
  const auto dense = detail::with_host_bound(exec, detail::compact(exec, in.members, op), op);
  if constexpr (Members::filtered) {
    const survivors_before move{detail::kept_positions(dense), dense.length};
    return detail::make_segments<Sized>(
        dense, moved_groups<Groups, survivors_before>{in.groups.count, in.groups, move});
  } else {
    return detail::make_segments<Sized>(dense, in.groups);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
