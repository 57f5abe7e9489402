#pragma once

#include <sluice/algorithms/reduce/moments.hpp>

namespace sluice::inline SLUICE_ABI {

/// The mean of the items, as a `double`. NaN if there are none.
[[nodiscard]] inline auto mean() { return detail::make_reduction(detail::moments_reduction<1>{}); }

}  // namespace sluice::inline SLUICE_ABI
