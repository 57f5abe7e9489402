#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/segmented/equal_key_runs.hpp>
#include <sluice/algorithms/segmented/reduce_runs.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class Op>
struct reduce_by_key_stage : materializing_stage {
  static constexpr const char* name = "reduce_by_key";
  static constexpr bool takes_key_and_value = true;
  Op op;

  template <any_execution Exec, any_flow Flow, any_demand Later>
  auto apply(Exec& exec, const Flow& in, const Later& later) const {
    if constexpr (check_keyed<typename Flow::value_type>()) {
      using total = total_t<Op, cuda::std::tuple_element_t<1, typename Flow::value_type>>;
      return detail::reduce_runs<total>(exec, detail::compact_items(exec, in, name), op, later,
                                        name);
    } else {
      return in;
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Replaces each run of (key, value) items with equal keys by (key, total). `op` must be
/// associative, and keeps the values' type. Without one, values are added as `sum()` adds them.
template <std::copy_constructible Op = detail::default_plus>
[[nodiscard]] auto reduce_by_key(Op op = {}) {
  return detail::make_closure(detail::reduce_by_key_stage<Op>{{}, std::move(op)});
}

}  // namespace sluice::inline SLUICE_ABI
