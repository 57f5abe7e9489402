#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Min = test::on_device;

TEST_F(Min, GivesTheSmallestItemOrTheFallback) {
  test::expect_folded(min(1000), 1000,
                      [](int least, index_t, int value) { return std::min(least, value); });
}

TEST_F(Min, OrdersSpecialFloats) {
  using test::infinity;
  using test::nan;
  test::for_each_waiting_route([](const test::route& way) {
    const auto least = [&](const std::vector<float>& values) {
      return thrust::device_vector<float>(values) | test::on(way) | min();
    };
    EXPECT_EQ(least({}), std::nullopt);
    EXPECT_EQ(least({infinity, infinity}), infinity);
    EXPECT_EQ(least({nan, infinity, nan}), infinity);
    EXPECT_EQ(least({3, nan, -2, nan}), -2);
    EXPECT_TRUE(std::isnan(least({nan, nan}).value()));
    EXPECT_TRUE(std::signbit(least({1, -0.F, 0.F}).value()));
    EXPECT_FALSE(std::signbit(least({1, 0.F, -0.F}).value()));
  });
}

TEST_F(Min, NeedsNoDefaultConstructor) {
  const auto items = iota(3, 5000) | reverse() | cast<test::labelled>();
  test::expect_value(items, min(test::labelled(0)), test::labelled(3));
}

TEST(MinOnHost, TellsTheLargestIntegerFromNone) {
  constexpr int largest = std::numeric_limits<int>::max();
  EXPECT_EQ(std::vector({largest, largest}) | min(), largest);
  EXPECT_EQ(std::vector<int>() | min(), std::nullopt);
}

TEST(MinOnHost, DoesNotLetTheFallbackCompete) { EXPECT_EQ(std::vector({4, 3}) | min(0), 3); }

TEST(MinOnHost, ComparesTuplesByElementWithNanLast) {
  using pair = cuda::std::tuple<float, int>;
  const std::vector<pair> items{{test::nan, 0}, {2.F, 5}, {2.F, 4}, {3.F, 1}};
  EXPECT_EQ(items | min(), pair(2.F, 4));
}

}  // namespace
