// Items that are a `cuda::std::pair` or a `std::pair`.
#pragma once

#include <sluice/base/convert.hpp>
#include <sluice/flow/flow.hpp>
#include <sluice/runtime/execution.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct pair_to_tuple_step : step {
  template <pair_value T>
  SLUICE_FN as_tuple_t<T> operator()(const T& value) const {
    return detail::convert<as_tuple_t<T>>(value);
  }
};

/// `in`, for an operator that takes (key, value) tuples.
template <any_flow Flow>
auto pairs_as_tuples(const Flow& in) {
  if constexpr (pair_value<typename Flow::value_type>) {
    return in.map(pair_to_tuple_step{});
  } else {
    return in;
  }
}

template <class T>
inline constexpr bool holds_std_pair = false;
#if !defined(__CUDACC_RELAXED_CONSTEXPR__)
template <class A, class B>
inline constexpr bool holds_std_pair<std::pair<A, B>> = true;
template <class... Ts>
inline constexpr bool holds_std_pair<cuda::std::tuple<Ts...>> = (holds_std_pair<Ts> || ...);
#endif

/// For work that assigns or compares a `T`. Without the flag, nvcc drops those calls in silence.
template <any_execution Exec, class T>
constexpr void check_operators() {
  static_assert(cpu_execution<Exec> || !holds_std_pair<T>,
                "sluice: a GPU can store or compare a std::pair only if nvcc has "
                "--expt-relaxed-constexpr; pass that, or use cuda::std::pair.");
}

}  // namespace sluice::detail::inline SLUICE_ABI
