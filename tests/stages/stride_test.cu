#include <limits>
#include <range/v3/view/stride.hpp>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Stride = test::on_device;

TEST_F(Stride, KeepsEveryKthItem) {
  for (const index_t k : {1, 3, 1 << 20}) {
    test::expect_stage(stride(k), [&](const auto& in) { return in | ranges::views::stride(k); });
  }
}

TEST(StrideOnHost, TakesTheLargestStride) {
  const std::vector<int> items{4, 1, 5};
  const std::vector<int> kept = items | stride(std::numeric_limits<index_t>::max());
  EXPECT_EQ(kept, std::vector<int>{4});
}

TEST(StrideOnHost, RefusesAStrideUnderOne) {
  test::expect_error<size_error>([] { (void)stride(0); }, "stride: the stride 0");
  test::expect_error<size_error>([] { (void)stride(-2); }, "stride: the stride -2");
}

}  // namespace
