#pragma once

#include <sluice/algorithms/reduce/moments.hpp>

namespace sluice::inline SLUICE_ABI {

/// The squared deviations from the mean, summed, over the number of items less `ddof`. NaN unless
/// that is positive.
template <detail::integer I = int>
[[nodiscard]] auto variance(I ddof = 0) {
  const auto lost = static_cast<index_t>(ddof);
  if (lost < 0)
    detail::raise({detail::error_kind::size, "variance", "the ddof {} is negative"}, lost);
  return detail::make_reduction(detail::moments_reduction<2>{lost});
}

}  // namespace sluice::inline SLUICE_ABI
