// What mean and variance share: the update of Chan, Golub and LeVeque, which merges two parts'
// counts, means and sums of squared deviations. No large terms cancel in it.
#pragma once

#include <cuda/std/cmath>
#include <sluice/algorithms/reduce/reduction.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// The count, the mean and, if `Order` is 2, the sum of squared deviations from that.
template <int Order>
struct moments {
  double count = 0;
  cuda::std::array<double, Order> values{};
};

template <int Order>
struct moments_reducer {
  using state = moments<Order>;
  using result = double;
  static constexpr bool is_builtin = true;

  double ddof;

  [[nodiscard]] SLUICE_FN static state identity() { return {}; }

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  [[nodiscard]] SLUICE_FN static state lift(const T& value) {
    return {1, {static_cast<double>(static_cast<comparable_t<T>>(value))}};
  }

  [[nodiscard]] SLUICE_FN static state combine(const state& a, const state& b) {
    if (b.count == 0) return a;
    state both{a.count + b.count};
    const double share = b.count / both.count;
    const double gap = b.values[0] - a.values[0];
    // An infinite gap, from an infinite mean or from overflow, would turn the update into NaN.
    both.values[0] = cuda::std::isfinite(gap)
                         ? a.values[0] + (gap * share)
                         : (a.values[0] * (a.count / both.count)) + (b.values[0] * share);
    if constexpr (Order == 2)
      both.values[1] = a.values[1] + b.values[1] + ((gap * share) * (gap * a.count));
    return both;
  }

  [[nodiscard]] SLUICE_FN result finish(const state& total) const {
    if (total.count > ddof) {
      if constexpr (Order == 1) {
        return total.values[0];
      } else {
        if (cuda::std::isfinite(total.values[0])) return total.values[1] / (total.count - ddof);
      }
    }
    return limits_of<double>::quiet_NaN();
  }
};

template <int Order>
struct moments_reduction {
  static constexpr const char* name = Order == 1 ? "mean" : "variance";
  static constexpr part_traits traits{};

  index_t ddof = 0;

  template <memory_space Space, class T>
  [[nodiscard]] moments_reducer<Order> reducer_for() const {
    static_assert(std::is_constructible_v<double, comparable_t<T>>,
                  "sluice: mean and variance take numbers; transform each item to a number first.");
    return {static_cast<double>(ddof)};
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
