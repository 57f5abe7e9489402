#pragma once

#include <array>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct with_origin_step : step {
  static constexpr bool reads_origin = true;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN cuda::std::tuple<index_t, T> operator()(const T& value, index_t origin) const {
    return {origin, value};
  }
};

struct with_indices_stage : elementwise_stage {
  static constexpr const char* name = "with_indices";
  static constexpr part_traits traits{.uses_origins = true};

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& /*exec*/, const Flow& in) const {
    return in.map(with_origin_step{},
                  detail::join_bounds(index_bounds<index_t>{in.origins.largest()}, in.bounds));
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Replaces each item by the tuple (origin, item).
[[nodiscard]] inline auto with_indices() {
  return detail::make_closure(detail::with_indices_stage{});
}

}  // namespace sluice::inline SLUICE_ABI
