#pragma once

#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct unordered_stage : elementwise_stage {
  static constexpr const char* name = "unordered";
  static constexpr part_traits traits{.takes_groups = true, .reorders = true};

  template <any_execution Exec, any_flow Flow>
  Flow apply(Exec& /*exec*/, Flow in) const {
    in.unordered = true;
    return in;
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Says that any order will do, which lets a stored filter take a faster route.
[[nodiscard]] inline auto unordered() { return detail::make_closure(detail::unordered_stage{}); }

}  // namespace sluice::inline SLUICE_ABI
