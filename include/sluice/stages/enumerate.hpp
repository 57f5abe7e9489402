#pragma once

#include <array>
#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/segmented/member_places.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct with_position_step : step {
  static constexpr bool reads_position = true;
  index_t first = 0;  // the number of the first item

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN cuda::std::tuple<index_t, T> operator()(const T& value, index_t position) const {
    return {first + position, value};
  }
};

struct enumerate_stage : positional_stage {
  static constexpr const char* name = "enumerate";
  static constexpr bool has_segmented_form = true;
  static constexpr part_traits traits{.in_place_safe = true};

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    const auto dense = detail::compact_items(exec, in, name);
    const index_t last = max_index(dense.length.bound - 1, 0);
    return dense.map(with_position_step{},
                     detail::join_bounds(index_bounds<index_t>{last}, dense.bounds));
  }

  template <any_execution Exec, class Segments, any_demand Later>
  auto apply_to_segments(Exec& exec, const Segments& in, const Later& /*later*/) const {
    const auto dense = detail::compact_segments(exec, in, name);
    const index_t last = max_index(detail::longest_segment(in).length.bound - 1, 0);
    return detail::label_members(dense, detail::find_member<member_fact::place>(exec, dense, name),
                                 index_bounds<index_t>{last});
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Replaces each item by the tuple (position, item), counting the items that reach this stage.
[[nodiscard]] inline auto enumerate() { return detail::make_closure(detail::enumerate_stage{}); }

}  // namespace sluice::inline SLUICE_ABI
