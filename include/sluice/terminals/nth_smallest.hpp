#pragma once

#include <sluice/algorithms/reduce/selection.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct fixed_rank {
  static constexpr const char* name = "nth_smallest";
  static constexpr bool exists_if_any = false;

  index_t k;

  SLUICE_FN index_t operator()(index_t /*items*/) const { return k; }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// The item that `sort()` would put at position `k`: as a `std::optional`, or else `fallback` if
/// there is no such position.
template <detail::integer I, std::copy_constructible Fallback = detail::no_fallback>
[[nodiscard]] auto nth_smallest(I k, Fallback fallback = {}) {
  const auto rank = static_cast<index_t>(k);
  if (rank < 0)
    detail::raise(
        {detail::error_kind::size, detail::fixed_rank::name, "the position {} is negative"}, rank);
  return detail::make_selection(detail::fixed_rank{rank}, std::move(fallback));
}

}  // namespace sluice::inline SLUICE_ABI
