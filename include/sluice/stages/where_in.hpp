#pragma once

#include <sluice/algorithms/keys/match.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <bool Wanted, class Matcher>
struct has_match_step : step {
  Matcher first;

  template <class T>
  SLUICE_FN bool operator()(const T& value) const {
    return (first(value) >= 0) == Wanted;
  }
};

template <bool Wanted, class Table, class KeyFn>
struct where_in_stage : filter_stage {
  static constexpr const char* name = Wanted ? "where_in" : "where_not_in";
  static constexpr part_traits traits = Table::traits;

  Table table;
  KeyFn key_fn;

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    return detail::with_matcher<false>(
        exec, in, table, key_fn, name, [&]<class Matcher>(const Matcher& first) {
          return in.filter(has_match_step<Wanted, Matcher>{{}, first});
        });
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Keeps the items that are in `table`, or whose keys are if a function gives those.
SLUICE_DETAIL_MATCH_STAGE(where_in, detail::where_in_stage, true)

/// Keeps the others.
SLUICE_DETAIL_MATCH_STAGE(where_not_in, detail::where_in_stage, false)

}  // namespace sluice::inline SLUICE_ABI
