// reduce_all, mean, variance and histogram(...).into.
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <optional>
#include <sluice/sluice.hpp>
#include <vector>

#include "batches/members.hpp"
#include "support/device.hpp"
#include "support/expect.hpp"
#include "support/fixtures.hpp"

namespace {

using namespace sluice;
using cuda::std::tuple;
using ReduceAll = test::on_device;
using Moments = test::on_device;
using StoredHistogram = test::on_device;

TEST_F(ReduceAll, GivesEachResultAsItWouldAlone) {
  using results = tuple<index_t, int, index_t, index_t>;
  int largest = -1;
  test::expect_folded(
      reduce_all(count(), min(100), where(_1 % 2 == 1) | transform(_1 * 3) | sum(), argmax(-1)),
      results{0, 100, 0, -1}, [largest](results so_far, index_t origin, int value) mutable {
        auto& [items, least, odd, best] = so_far;
        ++items;
        least = std::min(least, value);
        odd += value % 2 == 1 ? value * 3 : 0;
        if (value > largest) best = origin;
        largest = std::max(largest, value);
        return so_far;
      });
}

TEST_F(ReduceAll, HasOptionalResultsAndADestinationForEach) {
  const auto items = test::device_ints({4, 9, 2});
  const auto [least, big] = items | reduce_all(min(), where(_1 > 9) | max());
  EXPECT_EQ(least, std::optional(2));
  EXPECT_EQ(big, std::nullopt);

  scalar<int> total;
  thrust::device_vector<double> average(1);
  test::for_each_route([&](const test::route& way) {
    total.set(0);
    test::run(way, items, reduce_all(sum(), mean()).into(total, average));
    EXPECT_EQ(total.get(), 15);
    EXPECT_EQ(test::items_of(average).front(), 5.0);
  });
}

TEST(ReduceAllOnHost, NestsAndTakesTablesAndMasks) {
  const std::vector<int> items{2, 0, 1, 2};
  const std::vector<int> table{10, 20, 30};
  const std::vector<int> mask{1, 0, 0, 1};
  EXPECT_EQ(items | reduce_all(gather(table) | reduce_all(sum<int>(), first()),
                               where_mask(mask) | count()),
            tuple(tuple(90, std::optional(30)), index_t{2}));
  EXPECT_EQ(items | group_by(_1, indices() | reduce_all(min(), max()), mean()) | to<std::vector>(),
            (std::vector<tuple<int, tuple<index_t, index_t>, double>>{
                {2, {0, 3}, 2.0}, {0, {1, 1}, 0.0}, {1, {2, 2}, 1.0}}));
}

TEST(ReduceAllOnHost, ChecksEachDestinationsType) {
  const std::vector<int> items(200, 1 << 30);
  std::int8_t narrow = 0;
  int total = 0;
  test::expect_error<size_error>([&] { items | reduce_all(max(0), count()).into(&total, &narrow); },
                                 "can reach 200");
  test::expect_error<size_error>([&] { items | reduce_all(any(), sum()).into(&narrow, &total); },
                                 "does not fit");
}

TEST_F(Moments, StayAccurateFarFromZero) {
  constexpr int n = 100'001;
  const auto items = iota(n) | transform(_1 + 1e15);
  test::for_each_waiting_route([&](const test::route& way) {
    const auto [average, population, sample] =
        items | test::on(way) | reduce_all(mean(), variance(), variance(1));
    EXPECT_NEAR(average, 1e15 + 50'000, 1);
    EXPECT_NEAR(population / (((1.0 * n * n) - 1) / 12), 1, 1e-4);
    EXPECT_NEAR(sample / population, n / (n - 1.0), 1e-12);
  });
}

TEST(MomentsOnHost, HaveKnownAnswers) {
  const std::vector<int> items{2, 4, 4, 4, 5, 5, 7, 9};
  EXPECT_DOUBLE_EQ(items | mean(), 5);
  EXPECT_DOUBLE_EQ(items | variance(), 4);
  EXPECT_DOUBLE_EQ(items | variance(4), 8);
  EXPECT_TRUE(std::isnan(items | variance(8)));
  EXPECT_TRUE(std::isnan(items | take(0) | mean()));
  EXPECT_EQ(repeat(0.1, 100'000) | on(host) | variance(), 0);
  test::expect_error<size_error>([] { (void)variance(-1); }, "variance: the ddof -1 is negative");
}

TEST(MomentsOnHost, TakeInfinitiesAndTheLargestNumbers) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  using doubles = std::vector<double>;
  EXPECT_EQ((doubles{1, infinity, 2, infinity, 3} | mean()), infinity);
  EXPECT_TRUE(std::isnan(doubles{infinity, 1, -infinity} | mean()));
  EXPECT_TRUE(std::isnan(doubles{infinity} | variance()));
  EXPECT_TRUE(std::isnan(doubles{1, -infinity} | variance()));
  EXPECT_EQ((doubles{1.5e308, -1.5e308} | mean()), 0);
  EXPECT_EQ((doubles{1.5e308, 1.5e308} | variance()), 0);
}

TEST_F(StoredHistogram, OverwritesTheFirstBinsAndSetsALength) {
  buffer<int> counts(12);
  test::for_each_sample(
      [&](const auto& items, const test::members& in) {
        std::vector<int> expected(8);
        for (const auto& member : in) {
          if (test::value_of(member) < 80) ++expected[test::value_of(member) / 10];
        }
        test::for_each_route([&](const test::route& way) {
          test::run(way, items, histogram(8, 0, 80).into(counts));
          EXPECT_EQ(test::items_of(counts), expected);
          test::run(way, items | cast<std::int8_t>(), histogram(8, 0, 80).into(counts));
          EXPECT_EQ(test::items_of(counts), expected);
        });
      },
      [](const auto& items, const test::members& in) {
        std::vector<index_t> three{7, 7, 7};
        items | histogram(2, -100, 100).into(three);
        EXPECT_EQ(three, (std::vector<index_t>{0, std::ssize(in), 7}));
      });
}

TEST(StoredHistogramOnHost, RefusesAShortOrNarrowDestination) {
  const std::vector<float> items(300);
  std::vector<std::uint8_t> counts(4);
  test::expect_error<size_error>([&] { items | histogram(5, 0, 1).into(counts); },
                                 "5 bins do not fit in a destination of 4");
  test::expect_error<size_error>([&] { items | histogram(4, 0, 1).into(counts); }, "can reach 300");
}

}  // namespace
