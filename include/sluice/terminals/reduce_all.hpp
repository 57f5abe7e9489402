#pragma once

#include <sluice/algorithms/reduce/aggregates.hpp>
#include <sluice/terminals/count.hpp>

namespace sluice::inline SLUICE_ABI {

/// The tuple of several results, from one pass. An aggregate is any per-item stages and filters,
/// and then a reduction. `.into` takes a destination for each.
template <class First, class... Rest>
  requires(detail::is_closure<First> && ... && detail::is_closure<Rest>)
[[nodiscard]] auto reduce_all(const First& first, const Rest&... rest) {
  constexpr bool are_aggregates =
      (detail::is_aggregate<First> && ... && detail::is_aggregate<Rest>);
  static_assert(are_aggregates,
                "sluice: reduce_all takes reductions without .into, other than nth_smallest and "
                "quantile, each after any "
                "per-item stages, as in reduce_all(min(), transform(f) | sum()).");
  static_assert((detail::closure_traits<First>.placements + ... +
                 detail::closure_traits<Rest>.placements) == 0,
                "sluice: on(...) places a whole pipeline; move it out of reduce_all(...).");
  if constexpr (are_aggregates) {
    return detail::make_reduction(detail::joint_reduction<First, Rest...>{{first, rest...}});
  } else {
    return sluice::count();  // so that one error is all there is
  }
}

}  // namespace sluice::inline SLUICE_ABI
