#pragma once

#include <sluice/algorithms/column_of.hpp>
#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/segmented/equal_key_runs.hpp>
#include <sluice/algorithms/segmented/segmented_scan.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class Op>
struct scan_by_key_stage : materializing_stage {
  static constexpr const char* name = "scan_by_key";
  static constexpr bool takes_key_and_value = true;

  Op op;

  template <any_execution Exec, any_flow Flow, any_demand Later>
  auto apply(Exec& exec, const Flow& in, const Later& later) const {
    if constexpr (check_keyed<typename Flow::value_type>()) {
      using total = total_t<Op, cuda::std::tuple_element_t<1, typename Flow::value_type>>;
      const auto pairs = detail::compact_and_bound(exec, in, name);
      const auto keys = detail::keys_of(pairs);
      const auto bound = detail::bind_op<Exec::memory, total>(op);
      const auto bounds = total_bounds<total, widens<Op>>();
      if constexpr (folds_runs_in_one_pass<Exec, typename decltype(keys)::value_type, total>) {
        auto totals =
            detail::materialize<total>(exec, pairs, later, [&exec, pairs, bound](const auto& out) {
              scan_keyed(exec, detail::column_of<0>(pairs), detail::column_of<1>(pairs), bound,
                         out);
            });
        totals.bounds = bounds;
        return detail::with_keys(totals, keys);
      } else {
        const auto terms = detail::flag_runs<total>(pairs);
        return detail::with_keys(detail::scan_flagged(exec, terms, pairs, bound, later, bounds),
                                 keys);
      }
    } else {
      return in;
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Replaces each (key, value) by (key, the total of its run so far, itself included). `op` must be
/// associative, and keeps the values' type. Without one, values are added as `sum()` adds them.
template <std::copy_constructible Op = detail::default_plus>
[[nodiscard]] auto scan_by_key(Op op = {}) {
  return detail::make_closure(detail::scan_by_key_stage<Op>{{}, std::move(op)});
}

}  // namespace sluice::inline SLUICE_ABI
