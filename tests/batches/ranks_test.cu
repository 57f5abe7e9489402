// bottom_k, nth_smallest, quantile and shuffle.
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <sluice/sluice.hpp>
#include <string>
#include <vector>

#include "batches/members.hpp"
#include "support/device.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using Ranks = test::on_device;
using Shuffle = test::on_device;

TEST_F(Ranks, BottomKIsTheStartOfTheSort) {
  for (const int k : {0, 7, 50'000}) {
    test::expect_stage(
        bottom_k(k), [&](const test::members& in) { return test::sliced(test::sorted(in), 0, k); });
  }
}

template <class T>
void expect_ranks(const std::vector<T>& values) {
  auto in_order = values;
  std::ranges::sort(in_order);
  const auto items = test::buffer_of(values);
  const index_t n = std::ssize(values);
  for (const index_t k : {index_t{0}, n / 3, n - 1, n}) {
    if (k >= 0) test::expect_value(items, nth_smallest(k, T{42}), k < n ? in_order[k] : T{42});
  }
}

TEST_F(Ranks, NthSmallestFindsAnyPosition) {
  // The sanitizers take minutes over the sort of a few thousand candidates, which is quadratic.
  for (const int n :
       test::light() ? std::vector{0, 300, 9000} : std::vector{0, 1, 4096, 4500, 200'000}) {
    for (const int most : {0, 3, 1 << 30}) {
      SCOPED_TRACE(testing::Message() << n << " items up to " << most);
      expect_ranks(test::random_items<float>(n, -most, most));
      expect_ranks(test::random_items<std::int64_t>(n, 0, most));
    }
  }
}

TEST_F(Ranks, QuantileCountsTheSurvivors) {
  test::for_each_sample(
      [](const auto& items, const test::members& in) {
        const auto at =
            static_cast<index_t>(std::floor(0.9 * static_cast<double>(std::ssize(in) - 1)));
        test::expect_value(items, quantile(0.9, -1),
                           in.empty() ? -1 : test::value_of(test::sorted(in)[at]));
      },
      [](const auto& items, const test::members& in) {
        EXPECT_EQ(
            items | quantile(1),
            in.empty() ? std::nullopt : std::optional(test::value_of(test::sorted(in).back())));
      });
}

TEST(RanksOnHost, KeepTheBitsOfTheItemAndPutNanLast) {
  std::vector<float> items(20'000, 0.0F);
  items[7] = test::nan;
  items[12'000] = -0.0F;
  EXPECT_TRUE(std::signbit(items | nth_smallest(11'999, 1.0F)));
  EXPECT_FALSE(std::signbit(items | nth_smallest(12'000, -1.0F)));
  EXPECT_TRUE(std::isnan(items | quantile(1.0, 0.0F)));
}

TEST(RanksOnHost, TakeBytesAndRecords) {
  EXPECT_EQ(iota(25'600) | on(host) | cast<std::uint8_t>() | nth_smallest(250), 2);
  const std::vector<test::labelled> records{test::labelled(5), test::labelled(1),
                                            test::labelled(3)};
  EXPECT_EQ(records | quantile(0.5), test::labelled(3));
}

TEST(RanksOnHost, RefuseBadArguments) {
  test::expect_error<size_error>([] { (void)nth_smallest(-1); },
                                 "nth_smallest: the position -1 is negative");
  test::expect_error<size_error>([] { (void)bottom_k(-1); }, "bottom_k");
  for (const double q : {-0.1, 1.1, double{test::nan}}) {
    test::expect_error<size_error>([&] { (void)quantile(q); }, "quantile: q must lie in [0, 1]");
  }
}

TEST_F(Shuffle, IsOnePermutationOnEitherSideWhateverTheBound) {
  for (const index_t n : test::edge_lengths(1 << 13)) {
    std::vector<index_t> positions(n);
    std::iota(positions.begin(), positions.end(), 0);
    const std::vector<index_t> on_host = positions | shuffle(9);
    auto restored = on_host;
    std::ranges::sort(restored);
    ASSERT_EQ(restored, positions);
    if (n > 20) {
      EXPECT_NE(on_host, positions);
    }
    const auto items = test::buffer_of(positions, 3 * n);
    test::expect_stored(items | where(_1 >= 0) | shuffle(9) | indices(), on_host);
  }
}

TEST(ShuffleOnHost, DrawsEveryOrderAlike) {
  constexpr int orders = 24;
  constexpr int draws_each = 500;
  const std::vector<int> items{0, 1, 2, 3};
  std::map<std::vector<int>, int> drawn;
  for (int seed = 0; seed < orders * draws_each; ++seed)
    ++drawn[items | shuffle(seed) | to<std::vector>()];
  ASSERT_EQ(drawn.size(), orders);
  double chi_squared = 0;
  for (const auto& [order, times] : drawn)
    chi_squared += std::pow(times - draws_each, 2) / draws_each;
  EXPECT_LT(chi_squared, 49.7);  // the 99.9th percentile, for 23 degrees of freedom
}

TEST(ShuffleOnHost, SamplesASequenceThatNoMemoryHolds) {
  constexpr index_t n = index_t{3} << 60;
  const auto sample = iota(n) | on(host) | shuffle(1) | take(10'000);
  EXPECT_EQ(sample | distinct() | where(_1 >= 0 && _1 < n) | count(), 10'000);
  EXPECT_NEAR((sample | mean()) / n, 0.5, 0.01);
}

}  // namespace
