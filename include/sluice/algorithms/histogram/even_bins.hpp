// Which of some equal bins an item falls in: floor((x - lo) * bins / (hi - lo)), with no rounding.
//
// A rounded estimate settles nearly every item. One that lands close to an edge, as all do among a
// million bins, is estimated again in double, and then compared with a table of exact edges.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cuda/std/limits>
#include <limits>
#include <numeric>
#include <sluice/algorithms/histogram/exact_sum.hpp>
#include <sluice/base/search.hpp>
#include <sluice/flow/steps.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Holds every integer of 64 bits, signed or not.
__extension__ using wide_int = __int128;

/// Estimates are fixed-point numbers of this many bits.
inline constexpr int estimate_bits = 30;
inline constexpr index_t most_bins = index_t{1} << estimate_bits;

/// An estimate has at most six roundings in float, each of up to 2^(30 - 24).
/// It is lowered by this much, so that it is never too high.
inline constexpr std::int32_t estimate_error = 512;

/// In bins: an estimate in double has a few roundings, each of up to 2^(30 - 53).
inline constexpr double fine_error = 0x1p-18;

inline int fraction_bits(std::int32_t bins) {
  return estimate_bits - static_cast<int>(std::bit_width(static_cast<std::uint32_t>(bins - 1)));
}

/// Integer items between integer bounds.
template <std::integral T>
struct integer_bins {
  using value_type = T;
  using edge_type = wide_int;
  using distance = std::conditional_t<sizeof(T) <= 4, std::uint32_t, std::uint64_t>;

  wide_int lo;
  wide_int span;
  std::int32_t bins;
  T first = 1;  // the items that count are [first, last]
  T last = 0;
  float scale = 0;
  float start = 0;
  double fine_scale = 0;
  double fine_start = 0;
  std::int32_t error_margin = 2 * estimate_error;  // how far an estimate may fall short

  integer_bins(std::int32_t count, wide_int low, wide_int high)
      : lo(low), span(high - low), bins(count) {
    const wide_int least = std::max<wide_int>(low, std::numeric_limits<T>::lowest());
    const wide_int most = std::min<wide_int>(high - 1, std::numeric_limits<T>::max());
    if (least > most) return;
    first = static_cast<T>(least);
    last = static_cast<T>(most);
    const double step = std::ldexp(1.0, fraction_bits(bins)) / static_cast<double>(span);
    // Items fall on multiples of `gap` steps. Half of that keeps each in its bin, and off its edge.
    const double gap = std::gcd(bins, static_cast<std::int32_t>(span % bins));
    scale = static_cast<float>(bins * step);
    const double offset = (static_cast<double>(least - lo) * bins) + (gap / 2);
    start = static_cast<float>((offset * step) - estimate_error);
    fine_scale = bins / static_cast<double>(span);
    fine_start = offset / static_cast<double>(span);
  }

  [[nodiscard]] SLUICE_FN distance past_first(T x) const {
    return static_cast<distance>(x) - static_cast<distance>(first);
  }
  [[nodiscard]] SLUICE_FN float estimate(T x) const {
    return (static_cast<float>(past_first(x)) * scale) + start;
  }
  [[nodiscard]] SLUICE_FN double fine_estimate(T x) const {
    return (static_cast<double>(past_first(x)) * fine_scale) + fine_start;
  }

  /// The least item of bin `i`, or of a later one.
  [[nodiscard]] SLUICE_FN wide_int edge(index_t i) const {
    return lo + (((span * i) + bins - 1) / bins);
  }
};

/// Items that are compared as `T`, between floating bounds.
template <std::floating_point T>
struct floating_bins {
  using value_type = T;
  using edge_type = T;
  using limits = cuda::std::numeric_limits<T>;

  double lo;
  double hi;
  std::int32_t bins;
  double shrink;  // a power of two that keeps products of the bounds finite
  T first;        // the items that count are [first, last]
  T last;
  // Halves are stored, since a kernel would hold them in registers if it worked them out.
  T half_first;
  double half_lo;
  T scale = 0;
  T start = 0;
  double fine_scale = 0;
  std::int32_t error_margin = most_bins;

  floating_bins(std::int32_t count, double low, double high)
      : lo(low),
        hi(high),
        bins(count),
        shrink(std::max(-low, high) > 0x1p990 ? 0x1p-32 : 1),
        first(rounded_up(low)),
        last(std::nextafter(rounded_up(high), -limits::infinity())),
        half_first(first / 2),
        half_lo(low / 2) {
    const double half_span = (hi / 2) - (lo / 2);
    const double whole = std::ldexp(bins, fraction_bits(bins));
    // In a span that is too narrow for an estimate, every item searches all the edges.
    if (first > last || half_span < whole / (limits::max() / most_bins)) return;
    scale = static_cast<T>(whole / half_span);
    start = static_cast<T>((((double{first} / 2) - (lo / 2)) / half_span * whole) - estimate_error);
    fine_scale = bins / half_span;
    error_margin = 2 * estimate_error;
  }

  /// By halves, because `x - first` can overflow.
  [[nodiscard]] SLUICE_FN T estimate(T x) const {
    return (((x * T{0.5}) - half_first) * scale) + start;
  }
  [[nodiscard]] SLUICE_FN double fine_estimate(T x) const {
    return ((double{x} / 2) - half_lo) * fine_scale;
  }

  /// The least item of bin `i`, or of a later one.
  [[nodiscard]] SLUICE_FN T edge(index_t i) const {
    exact_sum scaled;  // the edge, times `bins`
    scaled.add_product(lo * shrink, static_cast<double>(bins - i));
    scaled.add_product(hi * shrink, static_cast<double>(i));

    double x = scaled.rounded() / bins;
    while (falls_short(x, scaled)) x = ::nextafter(x, double{limits::infinity()});
    for (double below = x; !falls_short(below, scaled);) {
      x = below;
      below = ::nextafter(x, -double{limits::infinity()});
    }
    return rounded_up(x / shrink);
  }

 private:
  [[nodiscard]] SLUICE_FN bool falls_short(double x, exact_sum scaled_edge) const {
    scaled_edge.add_product(x, -static_cast<double>(bins));
    return scaled_edge.is_positive();
  }

  /// The least finite `T`, or else infinity, that is not under `x`.
  SLUICE_FN static T rounded_up(double x) {
    if constexpr (std::is_same_v<T, double>) {
      return x;
    } else {
      if (x > limits::max()) return limits::infinity();
      if (x < limits::lowest()) return limits::lowest();
      const auto near = static_cast<float>(x);
      return near < x ? ::nextafterf(near, limits::infinity()) : near;
    }
  }
};

template <class Bins>
struct write_edge {
  Bins binning;
  typename Bins::edge_type* edges;

  SLUICE_FN void operator()(const item<index_t>& in) const {
    edges[in.value] = binning.edge(in.value);
  }
};

/// Gives the number of an item's bin, or -1 if it has none.
template <class Bins>
struct bin_step : step {
  Bins binning;
  const typename Bins::edge_type* edges;
  int shift;

  template <class T>
  SLUICE_FN std::int32_t operator()(const T& value) const {
    const auto x = static_cast<typename Bins::value_type>(value);
    const bool counts = x >= binning.first && x <= binning.last;
    // An item that does not count starts bin -1, so that the common path has a single branch.
    const std::int32_t width = std::int32_t{1} << shift;
    const auto near = binning.estimate(x);
    using number = std::remove_const_t<decltype(near)>;
    const auto low = static_cast<std::int32_t>(counts ? (near > 0 ? near : number{0})
                                                      : static_cast<number>(-width));
    std::int32_t bin = low >> shift;
    if ((low & (width - 1)) >= width - binning.error_margin) {
      if (counts) {
        const double fine = binning.fine_estimate(x);
        const auto whole = static_cast<std::int32_t>(fine);
        if (fine - whole > fine_error && fine - whole < 1 - fine_error) return whole;
      }
      const std::int32_t last = bin < 0 ? bin : binning.bins - 1;
      const std::int32_t most = (low + binning.error_margin) >> shift;
      bin = detail::partition_point(bin, most < last ? most : last,
                                    [&](std::int32_t i) { return x >= edges[i + 1]; });
    }
    return bin;
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
