#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/segmented/equal_key_runs.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct unique_stage : positional_stage {
  static constexpr const char* name = "unique";

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    check_operators<Exec, typename Flow::value_type>();
    if constexpr (check_key<typename Flow::value_type>()) {
      return detail::first_of_each_run(detail::compact_items(exec, in, name));
    } else {
      return in;
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Keeps the first item of each run of equal adjacent items.
[[nodiscard]] inline auto unique() { return detail::make_closure(detail::unique_stage{}); }

}  // namespace sluice::inline SLUICE_ABI
