#include <algorithm>
#include <functional>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Search = test::on_device;

// 10, 10, 10, 11, 11, 11, ... 79
auto triples() { return iota(30, 240) | transform(_1 / 3); }
index_t triples_under(int value) { return std::clamp((3 * value) - 30, 0, 210); }

TEST_F(Search, UpperBoundCountsTiesToo) {
  test::expect_mapped(upper_bound(triples()),
                      [](index_t, int value) { return triples_under(value + 1); });
}

TEST_F(Search, EqualRangeFollowsAComparator) {
  test::expect_mapped(equal_range(triples() | reverse(), _1 > _2), [](index_t, int value) {
    return cuda::std::tuple(210 - triples_under(value + 1), 210 - triples_under(value));
  });
}

TEST_F(Search, GatherGivesTheFallbackOutsideItsTable) {
  test::expect_mapped(transform(_1 - 5) | gather(iota(100, 150), -7), [](index_t, int value) {
    return value >= 5 && value < 55 ? value + 95 : -7;
  });
}

TEST(SearchOnHost, TakesAUsersComparatorOfTwoTypes) {
  const std::vector<double> table{1.5, 2.25, 2.75, 4};
  const std::vector<int> items{2, 3};
  const auto by_floor = [](auto a, auto b) { return static_cast<int>(a) < static_cast<int>(b); };
  EXPECT_EQ(items | lower_bound(table, by_floor) | to<std::vector>(), (std::vector<index_t>{1, 3}));
  EXPECT_EQ(items | upper_bound(table, by_floor) | to<std::vector>(), (std::vector<index_t>{3, 3}));
}

TEST(SearchOnHost, PutsNanLastInBothDirections) {
  const std::vector<float> table{2, 1, test::nan};
  EXPECT_EQ(table | upper_bound(table, std::greater<>{}) | to<std::vector>(),
            (std::vector<index_t>{1, 2, 3}));
}

}  // namespace
