#pragma once

#include <sluice/algorithms/segmented/member_places.hpp>
#include <sluice/stages/gather.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class Find, class Gather>
struct group_entry {
  Find group_of;
  Gather entry_of;

  SLUICE_FN typename Gather::value operator()(index_t position) const {
    return entry_of(group_of(position));
  }
};

struct with_group_stage : positional_stage {
  static constexpr const char* name = "with_group";
  static constexpr bool has_segmented_form = true;
  static constexpr bool reads_only_group = true;

  template <any_execution Exec, any_flow Flow>
  Flow apply(Exec& /*exec*/, const Flow& in) const {
    static_assert(never<Flow>, "sluice: with_group needs a group; put it inside each(...).");
    return in;
  }

  template <any_execution Exec, class Segments, any_demand Later>
  auto apply_to_segments(Exec& exec, const Segments& in, const Later& /*later*/) const {
    return detail::label_members(in, detail::find_member<member_fact::group>(exec, in, name),
                                 index_bounds<index_t>{max_index(in.groups.count.bound - 1, 0)});
  }
};

template <source Table>
struct with_group_entry_stage : with_group_stage {
  static constexpr part_traits traits = table_traits<Table>;

  Table table;

  template <any_execution Exec, class Segments, any_demand Later>
  auto apply_to_segments(Exec& exec, const Segments& in, const Later& /*later*/) const {
    auto opened = detail::open_table(exec, table);
    using lookup = lookup_table<decltype(opened)>;
    const error_info outside{error_kind::index, name,
                             "the group {} is outside a table of {} items"};
    auto group_of = detail::find_member<member_fact::group>(exec, in, name);
    const group_entry<decltype(group_of), gather_step<lookup>> entry{
        group_of, {{}, lookup(opened), exec.reporter(outside)}};
    return detail::label_members(in, entry, opened.bounds);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Inside `each`: replaces each item by the tuple (number of its group, item).
[[nodiscard]] inline auto with_group() { return detail::make_closure(detail::with_group_stage{}); }

/// The same with `table[number]`. A number outside the table gives `T{}`, and is an `index_error`.
template <detail::forwarded_source Table>
[[nodiscard]] auto with_group(Table&& table) {
  return detail::make_closure(detail::with_group_entry_stage<detail::source_t<Table>>{
      {}, detail::as_inner_source(std::forward<Table>(table))});
}

template <detail::const_source Table>
[[nodiscard]] auto with_group(const Table& table) {
  return detail::make_closure(detail::with_group_entry_stage<detail::source_t<const Table&>>{
      {}, detail::as_inner_source(table)});
}

}  // namespace sluice::inline SLUICE_ABI
