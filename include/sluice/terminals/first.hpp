#pragma once

#include <sluice/algorithms/reduce/extremum.hpp>
#include <sluice/algorithms/reduce/reduction.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class Fallback>
struct first_reduction : extremum_reduction<no_order, Fallback> {
  static constexpr const char* name = "first";

  template <memory_space Space, class T>
  [[nodiscard]] first_reducer<T, Fallback> reducer_for() const {
    return detail::with_checked_fallback(first_reducer<T, Fallback>{{this->fallback}});
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// The first item, as a `std::optional`.
[[nodiscard]] inline auto first() {
  return detail::make_reduction(detail::first_reduction<detail::no_fallback>{});
}

/// The first item, or `fallback` if there are none.
template <std::copy_constructible Fallback>
[[nodiscard]] auto first(Fallback fallback) {
  return detail::make_reduction(detail::first_reduction<Fallback>{{std::move(fallback)}});
}

}  // namespace sluice::inline SLUICE_ABI
