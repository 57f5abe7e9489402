#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Max = test::on_device;

TEST_F(Max, GivesTheLargestItemOrTheFallback) {
  test::expect_folded(max(-1), -1,
                      [](int most, index_t, int value) { return std::max(most, value); });
}

TEST(MaxOnHost, TakesNanOnlyWhenNothingElseIsLeft) {
  using test::nan;
  EXPECT_EQ(std::vector({nan, -test::infinity, nan}) | max(), -test::infinity);
  EXPECT_EQ(std::vector({-3.F, nan, -2.F}) | max(), -2);
  EXPECT_TRUE(std::isnan(std::vector({nan, nan}) | max(0)));
}

TEST(MaxOnHost, TellsTheLowestIntegerFromNone) {
  constexpr int lowest = std::numeric_limits<int>::lowest();
  EXPECT_EQ(std::vector({lowest, lowest}) | max(), lowest);
  EXPECT_EQ(iota(3) | on(host) | transform(_1 > 5) | max(), false);
  EXPECT_EQ(std::vector<int>() | max(), std::nullopt);
}

TEST(MaxOnHost, KeepsTheNarrowingCheckOfOrigins) {
  std::int8_t small = 0;
  EXPECT_THROW(iota(200) | on(host) | indices() | max(0).into(&small), size_error);
}

}  // namespace
