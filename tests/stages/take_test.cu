#include <range/v3/view/take.hpp>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Take = test::on_device;

TEST_F(Take, KeepsTheFirstItems) {
  for (const index_t n : {0, 5, 1 << 20}) {
    test::expect_stage(take(n), [&](const auto& in) { return in | ranges::views::take(n); });
  }
}

TEST_F(Take, CutsALengthOnTheDevice) {
  const auto items = test::buffer_of<int>({4, 1, 5});
  test::expect_stored(items | take(2), std::vector<int>{4, 1});
  test::expect_stored(items | take(4), std::vector<int>{4, 1, 5});
}

TEST(TakeOnHost, ReadsNothingPastTheCut) {
  const std::vector<int> table{10, 20};
  const std::vector<int> picked = iota(index_t{1} << 50) | gather(table) | take(2);
  EXPECT_EQ(picked, table);
}

TEST(TakeOnHost, RefusesANegativeNumber) {
  test::expect_error<size_error>([] { (void)take(-3); }, "take: the size -3");
}

}  // namespace
