#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/lengths.hpp>
#include <sluice/algorithms/window.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct pairwise_stage : positional_stage {
  static constexpr const char* name = "pairwise";

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    const auto dense = detail::compact_items(exec, in, name);
    const extent pairs = detail::derive_length<dense.sized>(exec, dense.length, length_less{1});
    return detail::with_next<dense.sized>(dense, pairs);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// The tuple (item, next item) for each item but the last. A pair has the origin of its first.
[[nodiscard]] inline auto pairwise() { return detail::make_closure(detail::pairwise_stage{}); }

}  // namespace sluice::inline SLUICE_ABI
