#include <limits>

#include "support/expect.hpp"

namespace {

using namespace sluice;
using Nonzero = test::on_device;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

TEST_F(Nonzero, KeepsNanAndDropsNegativeZero) {
  const auto items = test::buffer_of<float>({not_a_number, -0.0F, 1, -1});
  test::expect_stored(items | nonzero() | indices(), std::vector<index_t>{0, 2, 3});
  test::expect_stored(items | where(_1 > 0) | indices(), std::vector<index_t>{2});
}

TEST_F(Nonzero, TakesEmptyInput) {
  const auto items = test::buffer_of<float>({});
  test::expect_stored(items | nonzero() | indices(), std::vector<index_t>{});
}

TEST(NonzeroOnHost, ComposesWithAnotherFilter) {
  const std::vector<int> items{0, 7, -3, 0, 2};
  EXPECT_EQ(items | where(_1 < 5) | nonzero() | to<std::vector>(), (std::vector<int>{-3, 2}));
}

}  // namespace
