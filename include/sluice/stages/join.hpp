#pragma once

#include <sluice/algorithms/expand.hpp>
#include <sluice/algorithms/keys/match.hpp>

namespace sluice::detail::inline SLUICE_ABI {

inline constexpr std::uint32_t no_match = UINT32_MAX;

/// Also notes each item's first match, so that its pairs need not look it up again.
template <bool KeepsAll, class Matcher>
struct match_count_step : step {
  static constexpr bool reads_position = true;

  Matcher first;
  duplicate_lists duplicates;
  std::uint32_t* firsts;

  template <class T>
  SLUICE_FN index_t operator()(const T& value, index_t position) const {
    const index_t entry = first(value);
    firsts[position] = static_cast<std::uint32_t>(entry);
    if (entry < 0) return KeepsAll ? 1 : 0;
    return duplicates.matches(entry);
  }
};

template <class T, class Index>
struct joined_pair {
  using value_type = cuda::std::tuple<T, index_t>;

  Index index;
  duplicate_lists duplicates;
  const std::uint32_t* firsts;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN value_type operator()(const T& value, index_t position, index_t number) const {
    const std::uint32_t first = firsts[position];
    return {value, first == no_match ? -1 : index.origin_of(duplicates.match(first, number))};
  }
};

template <bool KeepsAll, class Table, class KeyFn>
struct join_stage : positional_stage {
  static constexpr const char* name = KeepsAll ? "left_join" : "join";
  static constexpr part_traits traits = Table::traits;

  Table table;
  KeyFn key_fn;

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    return detail::with_matcher<true>(
        exec, in, table, key_fn, name, [&]<class Matcher>(const Matcher& first) {
          const duplicate_lists duplicates = table.open_duplicates(exec, first.index);
          const auto items = detail::with_host_bound(exec, in, name);
          auto* firsts = exec.template temporary<std::uint32_t>(items.length.bound);
          using pair = joined_pair<typename Flow::value_type, decltype(Matcher::index)>;
          auto pairs = detail::expanded(
              exec, items, match_count_step<KeepsAll, Matcher>{{}, first, duplicates, firsts},
              pair{first.index, duplicates, firsts}, name);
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
