#pragma once

#include <concepts>
#include <sluice/core/arithmetic.hpp>
#include <sluice/core/backend.hpp>
#include <sluice/core/compact.hpp>
#include <sluice/core/config.hpp>
#include <sluice/core/group_totals.hpp>
#include <sluice/core/pipe.hpp>
#include <sluice/core/runs.hpp>
#include <sluice/stages/cast.hpp>
#include <sluice/terminals/sum.hpp>
#include <type_traits>
#include <utility>

namespace sluice::detail::inline SLUICE_ABI {

template <class T>
inline constexpr bool all_numbers = std::is_arithmetic_v<T>;
template <class... Ts>
inline constexpr bool all_numbers<cuda::std::tuple<Ts...>> = (all_numbers<Ts> && ...);

template <class Op>
struct reduce_by_key_stage : stage_tag {
  static constexpr const char* name = "reduce_by_key";
  static constexpr part_traits traits{};

  Op op;

  template <any_run Run, any_flow Flow>
  auto apply(Run& run, const Flow& in) const {
    if constexpr (check_keyed<typename Flow::value_type>()) {
      using total = total_t<Op, cuda::std::tuple_element_t<1, typename Flow::value_type>>;
      const auto pairs = detail::compact(run, in, name);
      auto [firsts, runs] = detail::find_runs(run, detail::keys_of(pairs), name);
      runs.count = detail::with_tight_bound(run, firsts, name).length;
      auto* totals = run.template scratch<total>(runs.count.bound);
      reduce_groups(run, detail::cast_items<total>(detail::values_of(pairs)), runs,
                    reducer_for<Run::memory, total>(), totals);
      return detail::pair_keys_with(firsts, pointer_reader<total>{totals});
    } else {
      return in;
    }
  }

 private:
  /// Only a sum of numbers is known to be commutative, which is faster.
  template <side Side, class Total>
  [[nodiscard]] auto reducer_for() const {
    if constexpr (std::is_same_v<Op, default_plus> && all_numbers<Total>) {
      return sum_reducer<Total>{};
    } else {
      auto bound = detail::bind_op<Side, Total>(op);
      return in_order_reducer<Total, decltype(bound)>{bound};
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
