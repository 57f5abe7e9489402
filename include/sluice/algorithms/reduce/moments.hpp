// What mean and variance share: the update of Chan, Golub and LeVeque, which merges two parts'
// counts, means and sums of squared deviations. No large terms cancel in it.
#pragma once

#include <cuda/std/cmath>
#include <sluice/algorithms/reduce/reduction.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// A count, and the sums of the items' deviations from `origin` and, if `Order` is 2, of their
/// squares. The origin is an item or a mean of some, so that single items join with no division.
template <int Order>
struct moments {
  double count = 0;
  double origin = 0;
  cuda::std::array<double, Order> sums{};

  /// The same, about their mean.
  [[nodiscard]] SLUICE_FN moments centred() const {
    if (sums[0] == 0) return *this;
    const double offset = sums[0] / count;
    moments about_mean{count, origin + offset};
    if constexpr (Order == 2) about_mean.sums[1] = sums[1] - (sums[0] * offset);
    return about_mean;
  }
};

template <int Order>
struct moments_reducer {
  using state = moments<Order>;
  using result = double;
  static constexpr bool is_builtin = true;
  static constexpr bool is_mean = Order == 1;

  /// Rounding errors grow with the items since the origin was last moved to the mean.
  static constexpr double longest_run = 1 << 20;
  /// Parts that have at most this many together join with no division too.
  static constexpr double short_parts = 1 << 12;
  /// The squares of either's items, each this far from the last, cannot overflow.
  static constexpr double widest_gap = 1e145;

  double ddof;

  [[nodiscard]] SLUICE_FN static state identity() { return {}; }

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  [[nodiscard]] SLUICE_FN static state lift(const T& value) {
    return {1, static_cast<double>(static_cast<comparable_t<T>>(value))};
  }

  [[nodiscard]] SLUICE_FN static state combine(const state& a, const state& b) {
    const double gap = b.origin - a.origin;
    if (b.count == 1 && a.count != 0 && a.count < longest_run &&
        cuda::std::fabs(gap) < widest_gap) {
      state both{a.count + 1, a.origin, {a.sums[0] + gap}};
      if constexpr (Order == 2) both.sums[1] = a.sums[1] + (gap * gap);
      return both;
    }
    if (b.count == 0) return a;
    if (a.count == 0) return b;
    if (a.count + b.count <= short_parts && cuda::std::fabs(gap) < widest_gap) {
      const double moved = b.sums[0] + (b.count * gap);
      state both{a.count + b.count, a.origin, {a.sums[0] + moved}};
      if constexpr (Order == 2) both.sums[1] = a.sums[1] + b.sums[1] + (gap * (b.sums[0] + moved));
      return both;
    }
    return merge(a.centred(), b.centred());
  }

  [[nodiscard]] SLUICE_FN result finish(const state& given) const {
    const state total = given.centred();
    if (total.count > ddof) {
      if constexpr (Order == 1) {
        return total.origin;
      } else {
        if (cuda::std::isfinite(total.origin)) return total.sums[1] / (total.count - ddof);
      }
    }
    return limits_of<double>::quiet_NaN();
  }

 private:
  [[nodiscard]] SLUICE_FN static state merge(const state& a, const state& b) {
    state both{a.count + b.count};
    const double share = b.count / both.count;
    const double gap = b.origin - a.origin;
    // An infinite gap, from an infinite mean or from overflow, would turn the update into NaN.
    both.origin = cuda::std::isfinite(gap)
                      ? a.origin + (gap * share)
                      : (a.origin * (a.count / both.count)) + (b.origin * share);
    if constexpr (Order == 2)
      both.sums[1] = a.sums[1] + b.sums[1] + ((gap * share) * (gap * a.count));
    return both;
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
