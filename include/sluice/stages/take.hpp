#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/lengths.hpp>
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

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// The first `n` items, or all of them if there are fewer.
[[nodiscard]] inline auto take(index_t n) {
  return detail::make_closure(detail::take_stage{{}, detail::checked_size("take", n)});
}

}  // namespace sluice::inline SLUICE_ABI
