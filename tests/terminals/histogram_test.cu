#include <cmath>
#include <cstdint>
#include <limits>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Histogram = test::on_device;
using bin_counts = std::vector<index_t>;

__extension__ using exact_int = __int128;

/// Exact for integers, and for floating numbers under 2^20 that are multiples of 2^-80.
template <class T>
exact_int as_exact(T x) {
  if constexpr (std::is_integral_v<T>) {
    return x;
  } else {
    return static_cast<exact_int>(std::ldexp(x, 80));
  }
}

template <class T, class Bound>
bin_counts serial_histogram(const std::vector<T>& values, index_t bins, Bound lo, Bound hi) {
  bin_counts counts(bins);
  const exact_int span = as_exact(hi) - as_exact(lo);
  for (const T x : values) {
    const exact_int past = as_exact(x) - as_exact(lo);
    if (past >= 0 && past < span) ++counts[static_cast<std::size_t>(past * bins / span)];
  }
  return counts;
}

template <class Pipeline, class Terminal>
void expect_bins(const Pipeline& items, const Terminal& end, const bin_counts& expected) {
  test::for_each_waiting_route([&](const test::route& way) {
    EXPECT_TRUE(test::same_items(items | test::on(way) | end, expected));
  });
}

/// The five numbers nearest to each edge. A wrong edge moves one to another bin.
template <class T>
void expect_exact_edges(index_t bins, double lo, double hi) {
  SCOPED_TRACE(testing::Message() << bins << " bins from " << lo << " to " << hi);
  std::vector<T> values;
  for (index_t i = 0; i <= bins; ++i) {
    auto x = static_cast<T>(lo + ((hi - lo) * static_cast<double>(i) / static_cast<double>(bins)));
    if (std::abs(x) < 1e-6) continue;
    x = std::nextafter(std::nextafter(x, T{-1e9}), T{-1e9});
    for (int step = 0; step < 5; ++step, x = std::nextafter(x, T{1e9})) {
      values.insert(values.end(), 1 + (i % 3), x);
    }
  }
  const thrust::device_vector<T> items(values);
  expect_bins(items, histogram(bins, lo, hi), serial_histogram(values, bins, lo, hi));
}

struct counts_its_calls {
  int* calls;

  SLUICE_FN bool operator()(int i) const { return ++calls[i] > 0 && i % 2 == 0; }
};

TEST_F(Histogram, CountsAfterAFilterOnADeviceLength) {
  const auto expected = [](const test::tagged_items<int>& in) {
    bin_counts counts(7);
    for (const auto& [origin, value] : in) {
      if (value >= 10 && value < 90) ++counts[(value - 10) * 7 / 80];
    }
    return counts;
  };
  const auto end = histogram(7, 10, 90);
  test::for_each_sample(
      [&](const auto& items, const auto& in) { expect_bins(items, end, expected(in)); },
      [&](const auto& items, const auto& in) { EXPECT_EQ(items | end, expected(in)); });
}

TEST_F(Histogram, HasExactFloatingEdges) {
  for (const index_t bins : {1, 10, 49, 300, 8192, 8193}) {
    expect_exact_edges<float>(bins, 0.1, 0.7);
    expect_exact_edges<float>(bins, -49, 98);
    expect_exact_edges<double>(bins, -0.3, 1000.1);
  }
  expect_exact_edges<float>(1000, 1000, 1000.001);  // more bins than floats
}

TEST_F(Histogram, IgnoresNanAndItemsOutside) {
  const thrust::device_vector<float> items{test::nan, -test::infinity, -0.0F,  0.5F,
                                           1.0F,      test::infinity,  -1e-30F};
  expect_bins(items, histogram(2, 0.0, 1.0), {1, 1});
  expect_bins(items, histogram(2, -1e308, 1e308), {1, 3});
  expect_bins(items, histogram(2, 1e300, 1e301), {0, 0});
}

TEST_F(Histogram, CountsOneCrowdedBin) {
  const thrust::device_vector<float> items(100'000, 5);
  for (const index_t bins : {8, 1 << 15}) {
    bin_counts expected(bins);
    expected[bins / 8 * 5] = 100'000;
    expect_bins(items, histogram(bins, 0.0, 8.0), expected);
  }
}

TEST_F(Histogram, RunsEachPredicateOnce) {
  test::for_each_waiting_route([](const test::route& way) {
    thrust::device_vector<int> calls(5000);
    EXPECT_EQ(iota(5000) | where(counts_its_calls{calls.data().get()}) | test::on(way) |
                  histogram(2, 0, 5000),
              (bin_counts{1250, 1250}));
    EXPECT_EQ(test::download(calls.data().get(), 5000), std::vector<int>(5000, 1));
  });
}

#if !defined(SLUICE_BACKEND_HOST)  // which has no 32-bit counters
TEST_F(Histogram, HugeCountPasses32Bits) {
  const index_t n = (index_t{1} << 32) + 5;
  EXPECT_EQ(iota(n) | histogram(1, 2, n), bin_counts{n - 2});
}
#endif

TEST(HistogramOnHost, HasExactIntegerEdges) {
  const auto small = test::random_items<std::int8_t>(2000, -128, 127);
  for (const index_t bins : {1, 3, 256, 1000}) {
    EXPECT_EQ(small | histogram(bins, -128, 128), serial_histogram(small, bins, -128, 128));
    EXPECT_EQ(small | histogram(bins, -7, 1000), serial_histogram(small, bins, -7, 1000));
  }
  const std::int64_t third = INT64_MAX / 3;
  const std::vector<std::int64_t> wide{INT64_MIN, -third - 2, -third - 1, -third,
                                       third - 1, third,      third + 1,  INT64_MAX};
  EXPECT_EQ(wide | histogram(3, INT64_MIN, INT64_MAX),
            serial_histogram(wide, 3, INT64_MIN, INT64_MAX));
}

TEST(HistogramOnHost, IsExactWhereFloatCannotTellBinsApart) {
  constexpr index_t bins = 3'000'017;
  const auto values = test::random_items<int>(50'000, -10'000'000, 10'000'000);
  const std::vector<float> floats(values.begin(), values.end());
  for (const int hi : {-2'000'000, 1'000'034, 9'999'991}) {
    const bin_counts expected = serial_histogram(values, bins, -5'000'000, hi);
    EXPECT_TRUE(test::same_items(values | histogram(bins, -5'000'000, hi), expected));
    EXPECT_TRUE(test::same_items(floats | histogram(bins, -5'000'000, hi), expected));
  }
}

TEST(HistogramOnHost, TakesBoundsOfOtherTypesThanTheItems) {
  const std::vector<unsigned> values{0, 1, 2, 3, UINT32_MAX};
  EXPECT_EQ(values | histogram(2, -4, 4), (bin_counts{0, 4}));
  EXPECT_EQ(values | histogram(2, -4, 0), (bin_counts{0, 0}));
  EXPECT_EQ(values | histogram(2, -1, UINT64_MAX), (bin_counts{5, 0}));
  EXPECT_EQ(values | histogram(2, 0.5, 3.5), (bin_counts{1, 2}));
}

TEST(HistogramOnHost, TakesTheWidestAndTheNarrowestRanges) {
  constexpr double most = std::numeric_limits<double>::max();
  constexpr double least = std::numeric_limits<double>::denorm_min();
  const std::vector<double> values{-most, -most / 2, -least, 0, least, 3 * least, most / 2, most};
  EXPECT_EQ(values | histogram(4, -most, most), (bin_counts{1, 2, 3, 1}));
  EXPECT_EQ(values | histogram(2, 0.0, 4 * least), (bin_counts{2, 1}));
}

TEST(HistogramOnHost, RefusesBadBinsAndBounds) {
  test::expect_error<size_error>([] { (void)histogram(0, 0, 1); }, "histogram: 0 bins");
  test::expect_error<size_error>([] { (void)histogram(index_t{1} << 32, 0, 1); }, "4294967296");
  test::expect_error<size_error>([] { (void)histogram(4, 1, 1); }, "lo under hi");
  test::expect_error<size_error>([] { (void)histogram(4, 0, test::nan); }, "finite");
  test::expect_error<size_error>([] { (void)histogram(4, 0, test::infinity); }, "finite");
}

}  // namespace
