#pragma once

#include <sluice/functional/coordinates.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <std::size_t Dims>
struct with_coordinates_step : step {
  static constexpr bool reads_origin = true;

  coordinate_map<Dims> coordinates;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN typename coordinate_map<Dims>::template tuple_with<T> operator()(const T& value,
                                                                             index_t origin) const {
    return coordinates(origin, value);
  }
};

struct with_coordinates_stage : elementwise_stage {
  static constexpr const char* name = "with_coordinates";
  static constexpr part_traits traits{.uses_origins = true};

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& /*exec*/, const Flow& in) const {
    const coordinate_map<Flow::dimensions> coordinates(in.origins.shape);
    return in.map(with_coordinates_step<Flow::dimensions>{{}, coordinates},
                  detail::join_bounds(detail::bounds_of(coordinates.largest(in.origins.largest())),
                                      in.bounds));
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Replaces each item by the tuple (row, column, ..., item), with the coordinates of its origin.
[[nodiscard]] inline auto with_coordinates() {
  return detail::make_closure(detail::with_coordinates_stage{});
}

}  // namespace sluice::inline SLUICE_ABI
