#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/lengths.hpp>
#include <sluice/algorithms/scalar_expression.hpp>
#include <sluice/algorithms/segmented/slice.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct take_stage : positional_stage {
  static constexpr const char* name = "take";
  static constexpr bool has_segmented_form = true;
  static constexpr bool drops_items = true;
  static constexpr part_traits traits = prefix_traits;

  index_t limit;

  template <any_execution Exec, filtered_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    return detail::compact<true>(exec, in, name, limit);
  }

  template <any_execution Exec, dense_flow Flow>
  Flow apply(Exec& exec, Flow in) const {
    in.length = detail::limit_length<Flow::sized>(exec, in.length, limit);
    return in;
  }

  template <any_execution Exec, class Segments, any_demand Later>
  auto apply_to_segments(Exec& exec, const Segments& in, const Later& /*later*/) const {
    return detail::slice_segments(exec, in, {0, limit}, name);
  }
};

template <std::invocable Count>
struct take_value_stage : positional_stage {
  static constexpr const char* name = "take";
  static constexpr bool has_segmented_form = true;
  static constexpr bool drops_items = true;
  static constexpr part_traits traits = prefix_traits;

  Count count;

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    const extent limit = detail::snapshot_count(exec, count, name);
    const auto dense = detail::compact<true>(exec, in, name, unbounded, {}, limit.device_value);
    return dense.template with_length<false>(detail::stored_length(
        exec, dense.length.bound, length_by_count<length_up_to>{dense.length, limit}));
  }

  template <any_execution Exec, class Segments, any_demand Later>
  auto apply_to_segments(Exec& exec, const Segments& in, const Later& /*later*/) const {
    const device_slice kept{{}, detail::snapshot_count(exec, count, name)};
    return detail::slice_segments(exec, in, kept, name);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// The first `n` items, or all of them if there are fewer.
[[nodiscard]] inline auto take(index_t n) {
  return detail::make_closure(detail::take_stage{{}, detail::checked_size("take", n)});
}

/// The same, for what a scalar or an expression of scalars holds when the pipeline runs.
template <detail::device_value T>
[[nodiscard]] auto take(T&& n) {
  auto count = detail::count_function(std::forward<T>(n));
  return detail::make_closure(detail::take_value_stage<decltype(count)>{{}, count});
}

}  // namespace sluice::inline SLUICE_ABI
