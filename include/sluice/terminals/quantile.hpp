#pragma once

#include <sluice/algorithms/reduce/selection.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct quantile_rank {
  static constexpr const char* name = "quantile";
  static constexpr bool exists_if_any = true;

  double q;

  SLUICE_FN index_t operator()(index_t items) const {
    const index_t last = max_index(items - 1, 0);
    return min_index(static_cast<index_t>(q * static_cast<double>(last)), last);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// The item that `sort()` would put at position floor(q * (n - 1)): as a `std::optional`, or else
/// `fallback` if there are no items.
template <detail::number Q, std::copy_constructible Fallback = detail::no_fallback>
[[nodiscard]] auto quantile(Q q, Fallback fallback = {}) {
  const auto share = static_cast<double>(q);
  if (detail::is_nan(share) || share < 0 || share > 1) {
    detail::raise({detail::error_kind::size, detail::quantile_rank::name, "q must lie in [0, 1]"});
  }
  return detail::make_selection(detail::quantile_rank{share}, std::move(fallback));
}

}  // namespace sluice::inline SLUICE_ABI
