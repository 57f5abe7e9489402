#pragma once

#include <functional>
#include <sluice/algorithms/sort/first_k.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::inline SLUICE_ABI {

/// The `k` items with the largest `key_fn(item)`, largest first. Ties go to the earliest, and NaN
/// comes last.
template <std::copy_constructible KeyFn>
[[nodiscard]] auto top_k(index_t k, KeyFn key_fn) {
  return detail::make_closure(detail::first_k_stage<KeyFn, std::greater<>>{
      {}, detail::checked_size("top_k", k), std::move(key_fn)});
}

/// The `k` largest items, largest first.
[[nodiscard]] inline auto top_k(index_t k) { return sluice::top_k(k, detail::own_value{}); }

}  // namespace sluice::inline SLUICE_ABI
