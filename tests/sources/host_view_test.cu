#include <array>
#include <deque>
#include <ranges>
#include <string>
#include <string_view>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;

TEST(HostView, MayBeAnySizedRandomAccessRange) {
  const auto kept = nonzero() | indices() | to<std::vector>();
  const std::vector<index_t> expected{0, 2};
  EXPECT_EQ((std::array{1, 0, 1} | kept), expected);
  EXPECT_EQ((std::vector<bool>{true, false, true} | kept), expected);
  EXPECT_EQ((std::deque<int>{1, 0, 1} | kept), expected);
  EXPECT_EQ(std::views::iota(index_t{-1}, index_t{2}) | kept, expected);
  EXPECT_EQ(std::deque<int>{} | kept, std::vector<index_t>{});
  EXPECT_EQ(std::string("a b c") | where(_1 == ' ') | count(), 2);
  EXPECT_EQ(std::string_view("a b") | where(_1 == ' ') | count(), 1);
}

TEST(HostView, FollowsTheStandardAdaptorsInOneChain) {
  const auto values = test::random_items<int>(50'000, 0, 99);
  std::vector<int> expected;
  for (auto i = std::ssize(values) - 4; i >= 0; --i) {
    if (values[i] > 49) expected.push_back(2 * values[i]);
  }
  const std::vector<int> kept = values | std::views::reverse | std::views::drop(3) |
                                std::views::transform([](int v) { return 2 * v; }) | where(_1 > 98);
  EXPECT_TRUE(test::same_items(kept, expected));
}

TEST(HostView, IsADestination) {
  std::array<int, 3> fixed{};
  iota(1, 3) | into(fixed);
  EXPECT_EQ(fixed, (std::array{1, 2, 0}));
  iota(4, 6) | into(fixed | std::views::reverse);
  EXPECT_EQ(fixed, (std::array{1, 5, 4}));
}

TEST(HostView, MayBeItsOwnDestination) {
  std::deque<int> items{1, 2, 3, 4};
  items | reverse() | into(items);
  EXPECT_EQ(items, (std::deque<int>{4, 3, 2, 1}));
}

TEST(HostView, IsSeenToOverlapItsContainer) {
  std::vector<int> items{1, 2, 3};
  test::expect_error<size_error>([&] { items | std::views::reverse | into(items); }, "overlaps");
  test::expect_error<size_error>([&] { items | into(items | std::views::reverse); }, "overlaps");
}

}  // namespace
