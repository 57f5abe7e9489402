#include <limits>
#include <range/v3/view/drop.hpp>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Drop = test::on_device;

TEST_F(Drop, SkipsTheFirstItems) {
  for (const index_t n : {index_t{0}, index_t{5}, std::numeric_limits<index_t>::max()}) {
    test::expect_stage(drop(n), [&](const auto& in) { return in | ranges::views::drop(n); });
  }
}

TEST(DropOnHost, ShiftsItemsInPlace) {
  std::vector<int> items{1, 2, 3, 4};
  items | drop(1) | into(items);
  EXPECT_EQ(items, (std::vector<int>{2, 3, 4, 4}));
}

TEST(DropOnHost, RefusesANegativeNumber) {
  test::expect_error<size_error>([] { (void)drop(-1); }, "drop: the size -1");
}

}  // namespace
