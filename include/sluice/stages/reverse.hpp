#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct mirrored_position {
  extent length;

  SLUICE_FN index_t operator()(index_t position) const { return length.get() - 1 - position; }
};

struct reverse_stage : positional_stage {
  static constexpr const char* name = "reverse";

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    const auto dense = detail::compact_items(exec, in, name);
    return detail::pick_items<dense.sized>(dense, mirrored_position{dense.length}, dense.length);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// The items from last to first.
[[nodiscard]] inline auto reverse() { return detail::make_closure(detail::reverse_stage{}); }

}  // namespace sluice::inline SLUICE_ABI
