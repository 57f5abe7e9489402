#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/lengths.hpp>
#include <sluice/algorithms/scalar_expression.hpp>
#include <sluice/algorithms/segmented/slice.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct later_position {
  index_t dropped;

  SLUICE_FN index_t operator()(index_t position) const { return position + dropped; }
};

struct drop_stage : positional_stage {
  static constexpr const char* name = "drop";
  static constexpr bool has_segmented_form = true;
  static constexpr bool drops_items = true;

  index_t dropped;

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    const auto dense = detail::compact_items(exec, in, name);
    const extent rest =
        detail::derive_length<dense.sized>(exec, dense.length, length_less{dropped});
    return detail::pick_items<dense.sized>(dense, later_position{dropped}, rest);
  }

  template <any_execution Exec, class Segments, any_demand Later>
  auto apply_to_segments(Exec& exec, const Segments& in, const Later& /*later*/) const {
    return detail::slice_segments(exec, in, {dropped, unbounded}, name);
  }
};

struct position_after_count {
  const index_t* dropped;

  SLUICE_FN index_t operator()(index_t position) const { return position + *dropped; }
};

template <std::invocable Count>
struct drop_value_stage : positional_stage {
  static constexpr const char* name = "drop";
  static constexpr bool has_segmented_form = true;
  static constexpr bool drops_items = true;

  Count count;

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    const extent dropped = detail::snapshot_count(exec, count, name);
    const auto dense = detail::compact_items(exec, in, name);
    const extent rest = detail::stored_length(exec, dense.length.bound,
                                              length_by_count<length_less>{dense.length, dropped});
    return detail::pick_items<false>(dense, position_after_count{dropped.device_value}, rest);
  }

  template <any_execution Exec, class Segments, any_demand Later>
  auto apply_to_segments(Exec& exec, const Segments& in, const Later& /*later*/) const {
    const device_slice kept{detail::snapshot_count(exec, count, name), {unbounded}};
    return detail::slice_segments(exec, in, kept, name);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// All but the first `n` items.
[[nodiscard]] inline auto drop(index_t n) {
  return detail::make_closure(detail::drop_stage{{}, detail::checked_size("drop", n)});
}

/// The same, for what a scalar or an expression of scalars holds when the pipeline runs.
template <detail::device_value T>
[[nodiscard]] auto drop(T&& n) {
  auto count = detail::count_function(std::forward<T>(n));
  return detail::make_closure(detail::drop_value_stage<decltype(count)>{{}, count});
}

}  // namespace sluice::inline SLUICE_ABI
