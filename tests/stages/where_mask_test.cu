#include <range/v3/view/filter.hpp>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using WhereMask = test::on_device;

TEST_F(WhereMask, ReadsTheMaskAtTheOrigin) {
  const auto passes = [](const auto& in) { return cuda::std::get<0>(in) % 3 != 0; };
  test::expect_stage(where_mask(iota(test::sample_limit) | transform(_1 % 3)),
                     [&](const auto& in) { return in | ranges::views::filter(passes); });
}

TEST_F(WhereMask, GoesByTheRealLengthsOnTheDevice) {
  const auto items = test::buffer_of<int>({4, 1, 5}, 1000);
  const auto enough = test::buffer_of<int>({1, 0, 2}, 0);
  test::expect_stored(items | where_mask(enough), std::vector<int>{4, 5});
  const auto too_short = test::buffer_of<int>({0, 1}, 1000);
  test::expect_fault<size_error>(items | where_mask(too_short), "where_mask: the mask has 2 items",
                                 std::vector{1});
}

TEST(WhereMaskOnHost, RefusesAShortMaskBeforeAnyWork) {
  const std::vector<int> items{4, 1, 5};
  const std::vector<char> mask{1, 1};
  std::vector<int> out{9, 9, 9};
  int length = 9;
  test::expect_error<size_error>([&] { items | where_mask(mask) | into(out, &length); },
                                 "the mask has 2 items, but the source reaches position 2");
  EXPECT_EQ(out, (std::vector<int>{9, 9, 9}));
  EXPECT_EQ(length, 9);
}

TEST(WhereMaskOnHost, FollowsItemsThroughStagesThatMoveAndStoreThem) {
  const std::vector<int> items{1, 2, 3};
  const std::vector<char> mask{1, 0, 0};
  const std::vector<int> kept = items | reverse() | inclusive_scan() | where_mask(mask);
  EXPECT_EQ(kept, std::vector<int>{6});
}

}  // namespace
