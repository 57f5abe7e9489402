#pragma once

#include <sluice/algorithms/keys/join.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <bool KeepsAll, class Table, class KeyFn>
struct join_stage : materializing_stage {
  static constexpr const char* name = KeepsAll ? "left_join" : "join";
  static constexpr part_traits traits = Table::traits;

  Table table;
  KeyFn key_fn;

  template <any_execution Exec, any_flow Flow, any_demand Later>
  auto apply(Exec& exec, const Flow& in, const Later& /*later*/) const {
    return detail::with_matcher<true>(exec, in, table, key_fn, name, [&](const auto& first) {
      const duplicate_lists duplicates = table.open_duplicates(exec, first.index);
      auto pairs = detail::joined<KeepsAll, Later>(exec, detail::with_host_bound(exec, in, name),
                                                   first, duplicates, name);
      pairs.bounds = detail::join_bounds(in.bounds, first.index.origin_bounds(KeepsAll));
      return pairs;
    });
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Gives (item, origin of the match) for each key of `table` that equals the item, or its key if a
/// function gives one: in the items' order, and then the table's.
SLUICE_DETAIL_MATCH_STAGE(join, detail::join_stage, false)

/// The same, and (item, -1) for an item with no match.
SLUICE_DETAIL_MATCH_STAGE(left_join, detail::join_stage, true)

}  // namespace sluice::inline SLUICE_ABI
