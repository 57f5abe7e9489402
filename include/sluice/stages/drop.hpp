#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/lengths.hpp>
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

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// All but the first `n` items.
[[nodiscard]] inline auto drop(index_t n) {
  return detail::make_closure(detail::drop_stage{{}, detail::checked_size("drop", n)});
}

}  // namespace sluice::inline SLUICE_ABI
