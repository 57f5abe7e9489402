#pragma once

#include <sluice/functional/coordinates.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <std::size_t Dims>
struct coordinates_step : step {
  static constexpr bool reads_value = false;
  static constexpr bool reads_origin = true;

  coordinate_map<Dims> coordinates;

  template <class T>
  SLUICE_FN typename coordinate_map<Dims>::template tuple_with<> operator()(const T& /*value*/,
                                                                            index_t origin) const {
    return coordinates(origin);
  }
};

struct coordinates_stage : elementwise_stage {
  static constexpr const char* name = "coordinates";
  static constexpr part_traits traits{.uses_origins = true};

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& /*exec*/, const Flow& in) const {
    const coordinate_map<Flow::dimensions> coordinates(in.origins.shape);
    return in.map(coordinates_step<Flow::dimensions>{{}, coordinates},
                  detail::bounds_of(coordinates.largest(in.origins.largest())));
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Replaces each item by its origin in the source's shape: the tuple (row, column, ...).
[[nodiscard]] inline auto coordinates() {
  return detail::make_closure(detail::coordinates_stage{});
}

}  // namespace sluice::inline SLUICE_ABI
