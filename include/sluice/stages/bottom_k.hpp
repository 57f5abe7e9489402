#pragma once

#include <functional>
#include <sluice/algorithms/sort/first_k.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::inline SLUICE_ABI {

/// The `k` items with the smallest `key_fn(item)`, smallest first. Ties go to the earliest, and NaN
/// comes last.
template <detail::function_object KeyFn>
[[nodiscard]] auto bottom_k(index_t k, KeyFn key_fn) {
  return detail::make_closure(detail::first_k_stage<KeyFn, std::less<>>{
      {}, detail::checked_size("bottom_k", k), std::move(key_fn)});
}

/// The `k` smallest items, smallest first.
template <detail::integer I>
[[nodiscard]] auto bottom_k(I k) {
  return sluice::bottom_k(k, detail::own_value{});
}

}  // namespace sluice::inline SLUICE_ABI
