#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Any = test::on_device;

TEST_F(Any, IsTrueIfSomeItemIs) {
  test::expect_folded(transform(_1 == 99) | any(), false,
                      [](bool seen, index_t, int value) { return seen || value == 99; });
}

TEST(AnyOnHost, GoesByTruthiness) {
  EXPECT_FALSE(std::vector({0.F, -0.F}) | any());
  EXPECT_TRUE(std::vector({0.F, 0.25F}) | any());
  EXPECT_TRUE(std::vector({0.F, test::nan}) | any());
}

}  // namespace
