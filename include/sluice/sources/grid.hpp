#pragma once

#include <array>
#include <sluice/flow/demand.hpp>
#include <sluice/functional/coordinates.hpp>
#include <sluice/pipeline/convertible.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <std::size_t Dims>
struct grid_reader {
  coordinate_map<Dims> coordinates;

  SLUICE_FN item<typename coordinate_map<Dims>::template tuple_with<>> operator()(
      index_t position) const {
    return {coordinates(position), position, position};
  }
};

template <std::size_t Dims>
struct grid_source : convertible<grid_source<Dims>> {
  static constexpr part_traits traits{.in_place_safe = true};

  std::array<index_t, Dims> shape;
  index_t items;

  template <any_execution Exec>
  auto open(Exec& /*exec*/, const read_demand& /*wanted*/) const {
    const coordinate_map<Dims> coordinates(shape);
    return detail::source_flow<true>(
        grid_reader<Dims>{coordinates}, extent{items}, shape,
        detail::bounds_of(coordinates.largest(max_index(items - 1, 0))));
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// The coordinate tuples of nested loops with these sizes. The last coordinate varies fastest.
template <detail::integer First, detail::integer... Rest>
[[nodiscard]] auto grid(First first, Rest... rest) {
  const std::array shape{static_cast<index_t>(first), static_cast<index_t>(rest)...};
  index_t items = 1;
  for (const index_t size : shape) items = detail::checked_product("grid", items, size);
  return detail::grid_source<1 + sizeof...(Rest)>{{}, shape, items};
}

}  // namespace sluice::inline SLUICE_ABI
