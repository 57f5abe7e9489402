#include <optional>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Argmax = test::on_device;

TEST_F(Argmax, GivesTheOriginOfTheEarliestLargestItem) {
  const auto step = [most = -1](index_t best, index_t origin, int value) mutable {
    if (value <= most) return best;
    most = value;
    return origin;
  };
  test::expect_folded(argmax(-1), index_t{-1}, step);
}

TEST_F(Argmax, TakesNanOnlyWhenNothingElseIsLeft) {
  std::vector<float> values(50'000, test::nan);
  thrust::device_vector<float> items(values);
  test::expect_value(items, argmax(-1), index_t{0});
  items[31'000] = items[47'000] = -test::infinity;
  test::expect_value(items, argmax(-1), index_t{31'000});
}

TEST(ArgmaxOnHost, SeesOriginsThroughAScan) {
  const std::vector<int> items{0, 2, 0, 3, -4};
  EXPECT_EQ(items | nonzero() | inclusive_scan() | argmax(), 3);
  EXPECT_EQ(items | where(_1 > 9) | inclusive_scan() | argmax(), std::nullopt);
}

}  // namespace
