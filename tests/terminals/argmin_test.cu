#include <cstdint>
#include <optional>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Argmin = test::on_device;

TEST_F(Argmin, GivesTheOriginOfTheEarliestSmallestItem) {
  const auto step = [least = 1000](index_t best, index_t origin, int value) mutable {
    if (value >= least) return best;
    least = value;
    return origin;
  };
  test::expect_folded(argmin(-1), index_t{-1}, step);
}

TEST(ArgminOnHost, BreaksTiesByPositionAndNotByOrigin) {
  const std::vector<int> items{1, 5, 1, 7};
  EXPECT_EQ(items | argmin(), 0);
  EXPECT_EQ(items | reverse() | argmin(), 2);
  EXPECT_EQ(items | take(0) | argmin(), std::nullopt);
}

TEST(ArgminOnHost, RefusesATypeThatMayBeTooSmall) {
  std::int8_t small = 0;
  test::expect_error<size_error>([&] { iota(129) | on(host) | argmin(0).into(&small); }, "128");
}

}  // namespace
