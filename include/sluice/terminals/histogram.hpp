#pragma once

#include <cmath>
#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/histogram/even_bins.hpp>
#include <sluice/algorithms/store.hpp>
#include <sluice/backend/for_each.hpp>
#include <sluice/backend/reduce.hpp>
#include <sluice/base/atomics.hpp>
#include <sluice/pipeline/pipe.hpp>
#include <vector>

namespace sluice::detail::inline SLUICE_ABI {

template <class T>
concept bin_bound = integer<T> || std::floating_point<T>;

inline constexpr int byte_values = 256;

struct byte_step : step {
  template <std::integral T>
  SLUICE_FN std::int32_t operator()(T value) const {
    return static_cast<unsigned char>(value);
  }
};

/// How often each number under `bins` occurs. It is right once the execution has finished.
template <any_execution Exec, any_flow Flow>
std::vector<index_t> counts_on_host(Exec& exec, const Flow& numbers, std::int32_t bins) {
  auto* counts = exec.template temporary<index_t>(bins);
  count_bins(exec, numbers, bins, counts);
  if (!exec.is_live()) return {};
  std::vector<index_t> result(static_cast<std::size_t>(bins));  // while the kernel runs
  exec.copy_bytes(result.data(), counts, result.size() * sizeof(index_t));
  return result;
}

/// Takes the count of each byte, and adds it to the bin of that byte as a `T`.
template <std::integral T, class BinStep>
struct add_byte_count {
  BinStep bin_of;
  index_t* counts;

  SLUICE_FN void operator()(const item<index_t>& of_byte) const {
    const std::int32_t bin = bin_of(static_cast<T>(of_byte.position));
    if (bin >= 0) detail::atomic_add(counts + bin, of_byte.value);
  }
};

template <class T>
concept byte_integer = std::integral<T> && sizeof(T) == 1;

template <class T>
constexpr bool check_countable() {
  static_assert(std::is_constructible_v<double, T>,
                "sluice: a histogram counts numbers; transform each item to a number first.");
  return std::is_constructible_v<double, T>;
}

template <class Histogram, source Dest>
struct stored_histogram_terminal : terminal_tag {
  static constexpr const char* name = Histogram::name;
  static constexpr part_traits traits = Dest::traits;
  static constexpr bool synchronizes = false;

  Histogram histogram;
  Dest dest;

  template <any_execution Exec, any_pipeline Pipeline>
  void launch(Exec& exec, const Pipeline& items) const {
    if constexpr (destination<Dest>) {
      const auto to = dest.open_sink(exec, name);
      if (to.limits.capacity < histogram.bins) {
        raise({error_kind::size, name, "{} bins do not fit in a destination of {}"}, histogram.bins,
              to.limits.capacity);
      }
      const auto in = items.template open_for<stored_histogram_terminal>(exec);
      if constexpr (check_countable<typename decltype(in)::value_type>()) {
        auto counts =
            detail::source_flow<true>(pointer_reader<index_t>{count(exec, in)}, {histogram.bins});
        counts.bounds = {in.length.bound};
        detail::store_checked(exec, name, counts, to);
      }
    }
  }

 private:
  template <any_execution Exec, any_flow Flow>
  const index_t* count(Exec& exec, const Flow& in) const {
    using value = typename Flow::value_type;
    auto bin_of = histogram.bin_step_for(exec, histogram.template bins_for<value>());
    auto* counts = exec.template temporary<index_t>(histogram.bins);
    if constexpr (byte_integer<value>) {
      auto* of_byte = exec.template temporary<index_t>(byte_values);
      count_bins(exec, in.map(byte_step{}), byte_values, of_byte);
      exec.zero_bytes(counts, sizeof(index_t) * histogram.bins);
      for_each_item(exec,
                    detail::source_flow<true>(pointer_reader<index_t>{of_byte}, {byte_values}),
                    add_byte_count<value, decltype(bin_of)>{bin_of, counts});
    } else {
      count_bins(exec, in.map(bin_of), histogram.bins, counts);
    }
    return counts;
  }
};

/// `Bound` is `wide_int` if both bounds are integers, else `double`.
template <class Bound>
struct histogram_terminal : terminal_tag {
  static constexpr const char* name = "histogram";
  static constexpr part_traits traits{};
  static constexpr bool synchronizes = true;

  std::int32_t bins;
  Bound lo;
  Bound hi;

  template <any_execution Exec, any_pipeline Pipeline>
  auto launch(Exec& exec, const Pipeline& items) const {
    const auto in = items.template open_for<histogram_terminal>(exec);
    using value = typename decltype(in)::value_type;
    if constexpr (byte_integer<value>) {
      // Counting the 256 values and binning those spares each item the arithmetic.
      const auto bytes = detail::with_host_bound(exec, in, name).map(byte_step{});
      return [*this, of_byte = detail::counts_on_host(exec, bytes, byte_values)] {
        return bin_bytes<value>(of_byte);
      };
    } else if constexpr (check_countable<value>()) {
      const auto numbers =
          detail::with_host_bound(exec, in, name).map(bin_step_for(exec, bins_for<value>()));
      return [counts = detail::counts_on_host(exec, numbers, bins)]() mutable {
        return std::move(counts);
      };
    } else {
      return [] { return std::vector<index_t>(); };
    }
  }

  template <class Dest>
  auto into(Dest&& dest) const {
    auto adapted = detail::as_destination(std::forward<Dest>(dest));
    return stored_histogram_terminal<histogram_terminal, decltype(adapted)>{
        {}, *this, std::move(adapted)};
  }

  template <std::integral T>
  [[nodiscard]] std::vector<index_t> bin_bytes(const std::vector<index_t>& of_byte) const {
    const auto binning = bins_for<T>();
    std::vector<index_t> counts(static_cast<std::size_t>(bins));
    for (int byte = 0; byte < byte_values; ++byte) {
      const auto x = static_cast<typename decltype(binning)::value_type>(static_cast<T>(byte));
      if (of_byte[byte] == 0 || x < binning.first || x > binning.last) continue;
      const auto is_past = [&](std::int32_t bin) { return x >= binning.edge(bin + 1); };
      counts[detail::partition_point(0, bins - 1, is_past)] += of_byte[byte];
    }
    return counts;
  }

  template <class T>
  [[nodiscard]] auto bins_for() const {
    if constexpr (std::is_integral_v<T> && std::is_same_v<Bound, wide_int>) {
      return integer_bins<std::conditional_t<sizeof(T) < sizeof(int), int, T>>(bins, lo, hi);
    } else {
      constexpr bool fits_float = std::is_same_v<T, float> || sizeof(T) < sizeof(float);
      return floating_bins<std::conditional_t<fits_float, float, double>>(
          bins, static_cast<double>(lo), static_cast<double>(hi));
    }
  }

  template <any_execution Exec, class Bins>
  auto bin_step_for(Exec& exec, const Bins& binning) const {
    auto* edges = exec.template temporary<typename Bins::edge_type>(bins);
    for_each_item(exec, detail::source_flow<true>(position_reader{}, extent{bins}),
                  write_edge<Bins>{binning, edges});
    return bin_step<Bins>{{}, binning, edges, fraction_bits(bins)};
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Waits, and gives the number of items in each of `bins` equal parts of [lo, hi). An item on an
/// edge counts in the bin above it. NaN and items outside the range are ignored. `.into(dest)`
/// stores the counts instead, with no wait.
template <detail::bin_bound Lo, detail::bin_bound Hi>
[[nodiscard]] auto histogram(index_t bins, Lo lo, Hi hi) {
  using detail::error_kind;
  using bound =
      std::conditional_t<detail::integer<Lo> && detail::integer<Hi>, detail::wide_int, double>;
  if (bins < 1 || bins > detail::most_bins) {
    detail::raise({error_kind::size, "histogram", "{} bins is outside the range from 1 to {}"},
                  bins, detail::most_bins);
  }
  const detail::histogram_terminal<bound> end{
      {}, static_cast<std::int32_t>(bins), static_cast<bound>(lo), static_cast<bound>(hi)};
  const bool finite =
      std::isfinite(static_cast<double>(lo)) && std::isfinite(static_cast<double>(hi));
  if (!finite || end.lo >= end.hi) {
    detail::raise({error_kind::size, "histogram", "the bounds must be finite, with lo under hi"});
  }
  return detail::make_closure(end);
}

}  // namespace sluice::inline SLUICE_ABI
