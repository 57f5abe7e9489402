#include <algorithm>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Expand = test::on_device;

/// Each item is its own count, and its children are numbered from 0.
auto expand_counts() { return expand(_1, _2); }

test::tagged_items<index_t> children_by_loop(const test::tagged_items<int>& parents) {
  test::tagged_items<index_t> children;
  for (const auto& [origin, count] : parents) {
    for (index_t i = 0; i < count; ++i) children.emplace_back(origin, i);
  }
  return children;
}

/// Counts up to `most`, and zeros in place of the negative draws from `least` on.
std::vector<int> counts_with_zeros(int n, int least, int most) {
  auto counts = test::random_items<int>(n, least, most);
  for (int& count : counts) count = std::max(count, 0);
  return counts;
}

/// Even, small, uneven, mostly zero, and skewed.
std::vector<std::vector<int>> count_shapes() {
  const int n = test::light() ? 300 : 3000;
  auto skewed = test::random_items<int>(n, 0, 2);
  skewed[n / 2] = 20 * n;
  return {{0},
          {0, 0, 5},
          {5, 0, 0},
          std::vector<int>(n, 1),
          std::vector<int>(n, 16),
          counts_with_zeros(n, 0, 8),
          counts_with_zeros(n, -100, 100),
          counts_with_zeros(10 * n, -300, 9),
          skewed};
}

TEST_F(Expand, GivesChildrenTheOriginOfTheirParent) {
  test::expect_stage(expand(_1 % 4, (_1 * 10) + _2), [](const test::tagged_items<int>& in) {
    test::tagged_items<index_t> children;
    for (const auto& [origin, value] : in) {
      for (int i = 0; i < value % 4; ++i) children.emplace_back(origin, (value * 10) + i);
    }
    return children;
  });
}

TEST_F(Expand, TakesCountsOfAnyShape) {
  for (const auto& counts : count_shapes()) {
    const auto items = test::buffer_of(counts);
    test::expect_items(items | expand_counts() | with_indices(),
                       children_by_loop(test::tag_from(counts, 0)));
  }
}

#if !defined(SLUICE_BACKEND_HOST)

// Only then does a warp take many words in a row, and carry its search from one to the next.
TEST_F(Expand, HeavyNumbersOfChildren) {
  auto gaps = counts_with_zeros(4'000'000, 1, 200);
  for (index_t i = 0; i < std::ssize(gaps); ++i) gaps[i] *= i % (30 + (i / 500'000)) == 0 ? 1 : 0;
  for (const auto& counts :
       {gaps, std::vector<int>(3'000'000, 1), counts_with_zeros(3'000'000, -2, 9),
        counts_with_zeros(500'000, -100, 100)}) {
    const auto items = test::buffer_of(counts);
    test::expect_stored(items | expand_counts() | with_indices(),
                        children_by_loop(test::tag_from(counts, 0)));
  }
}

#endif

TEST(ExpandOnHost, CanBeReadInAnyOrder) {
  for (const auto& counts : count_shapes()) {
    const auto all = children_by_loop(test::tag_from(counts, 0));
    const auto children = counts | expand_counts() | with_indices();
    for (const int longest_jump : {3, 40, 100'000}) {
      std::vector<index_t> positions;
      test::tagged_items<index_t> expected;
      index_t at = std::ssize(all) / 2;
      for (const int jump : test::random_items<int>(2000, -longest_jump, longest_jump)) {
        if (all.empty()) break;
        at = std::clamp<index_t>(at + jump, 0, std::ssize(all) - 1);
        positions.push_back(at);
        expected.push_back(all[at]);
      }
      EXPECT_TRUE(test::same_items(positions | gather(children) | to<std::vector>(), expected));
    }
  }
}

TEST_F(Expand, CountsMoreChildrenThan32BitsHold) {
  const auto counts = test::buffer_of<int>({1 << 30, 1 << 30, 1 << 30});
  test::expect_value(counts | expand_counts(), count(), index_t{3221225472});
  test::expect_stored(counts | expand_counts() | drop(3221225470) | with_indices(),
                      test::tagged_items<index_t>{{2, (1 << 30) - 2}, {2, (1 << 30) - 1}});
}

TEST_F(Expand, TakesSingleCountsAround32Bits) {
  constexpr index_t edge = index_t{1} << 32;
  const auto counts = test::buffer_of<index_t>({edge - 2, edge - 1, 0, edge, 3 * edge, 1});
  test::expect_value(counts | expand_counts(), count(), (6 * edge) - 2);
  test::expect_stored(counts | expand_counts() | drop((2 * edge) - 4) | take(2) | with_indices(),
                      test::tagged_items<index_t>{{1, edge - 2}, {3, 0}});
}

TEST_F(Expand, TreatsANegativeCountAsZeroAndAFault) {
  const auto counts = test::buffer_of<int>({1, -4, 2});
  test::expect_fault<size_error>(counts | expand_counts() | with_indices(),
                                 "expand: the count -4 is negative",
                                 test::tagged_items<index_t>{{0, 0}, {2, 0}, {2, 1}});
}

TEST(ExpandOnHost, RefusesCountsWhoseSumOverflows) {
  const std::vector<index_t> counts(5, index_t{1} << 62);
  test::expect_error<size_error>([&] { (void)(counts | expand_counts() | sum()); }, "add up to");
}

TEST_F(Expand, NeedsABoundBeforeAStageThatStoresUnlessTheTerminalWaits) {
  const auto counts = test::buffer_of<int>({3, 0, 4});
  const auto once = counts | expand_counts();
  const std::vector<index_t> twice{0, 0, 1, 0, 0, 1, 0, 1, 2};
  buffer<index_t> out(20);
  test::expect_error<size_error>([&] { once | expand_counts() | into(out); }, "at_most(n)");
  test::expect_stored(once | at_most(7) | expand_counts(), twice);
  test::expect_stored(once | take(100) | expand_counts(), twice);
  test::expect_returned(once | expand_counts(), twice);
}

TEST(ExpandOnHost, RunsAnEarlierPredicateOnceAnItemAndSeesOnlySurvivors) {
  std::vector<int> calls(4);
  const std::vector<int> counts{2, -1, 3, -7};
  const auto is_valid = [&](index_t origin, int count) { return ++calls[origin], count >= 0; };
  const std::vector<index_t> children =
      counts | with_indices() | where(is_valid) | expand(_2, (_1 * 10) + _3);
  EXPECT_EQ(children, (std::vector<index_t>{0, 1, 20, 21, 22}));
  EXPECT_EQ(calls, std::vector<int>(4, 1));
}

}  // namespace
