#pragma once

#include <sluice/algorithms/keys/match.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class Matcher>
struct match_origin_step : step {
  Matcher first;

  template <class T>
  SLUICE_FN index_t operator()(const T& value) const {
    return first.index.origin_of(first(value));
  }
};

template <bool MayMiss, class Table, class KeyFn>
struct index_in_stage : elementwise_stage {
  static constexpr const char* name = "index_in";
  static constexpr part_traits traits = Table::traits;

  Table table;
  KeyFn key_fn;

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    return detail::with_matcher<true>(
        exec, in, table, key_fn, name, [&]<class Matcher>(const Matcher& first) {
          return in.map(match_origin_step<Matcher>{{}, first}, first.index.origin_bounds(MayMiss));
        });
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Replaces each item by the origin of the first key of `table` that equals it, or its key if a
/// function gives one. That is -1 if there is none.
SLUICE_DETAIL_MATCH_STAGE(index_in, detail::index_in_stage, true)

}  // namespace sluice::inline SLUICE_ABI
