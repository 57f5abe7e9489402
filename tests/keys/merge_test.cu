#include <algorithm>
#include <cuda/std/array>
#include <functional>
#include <iterator>
#include <numeric>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Merge = test::on_device;

/// What one of the standard algorithms gives, with the origins of `concat(a, b)`.
template <class Operation, class Cmp = std::ranges::less>
test::tagged_items<int> combined(const Operation& operation, const std::vector<int>& a,
                                 const std::vector<int>& b, Cmp cmp = {}) {
  std::vector<int> both = a;
  both.insert(both.end(), b.begin(), b.end());
  const auto tagged = test::tag_from(both, std::numeric_limits<int>::min());
  const auto middle = tagged.begin() + std::ssize(a);
  const auto value = [](const test::tagged<int>& in) { return cuda::std::get<1>(in); };
  test::tagged_items<int> out;
  operation(tagged.begin(), middle, middle, tagged.end(), std::back_inserter(out), cmp, value,
            value);
  return out;
}

std::vector<int> sorted_ints(index_t n, int largest, std::uint32_t seed) {
  auto items = test::random_items<int>(n, 0, largest, seed);
  std::ranges::sort(items);
  return items;
}

/// With few ties and with long runs of them, and lengths at the edges of a tile.
void for_each_sorted_pair(
    const std::function<void(const std::vector<int>&, const std::vector<int>&)>& body) {
  constexpr int tile = 15 * 256;
  constexpr int set_tile = 23 * 256;
  for (const auto& [n, m] : {std::pair{0, 0},
                             {0, 5},
                             {5, 0},
                             {1, 1},
                             {tile - 8, 7},
                             {8, tile - 8},
                             {set_tile - 9, 9},
                             {tile, 1},
                             {1, set_tile},
                             {3 * tile, 9000}}) {
    for (const int largest : {3, (n + m) / 3}) {
      if (test::light() && largest != 3) continue;
      SCOPED_TRACE(testing::Message() << n << " and " << m << " items up to " << largest);
      body(sorted_ints(n, largest, 1), sorted_ints(m, largest, 2));
    }
  }
}

TEST_F(Merge, IsStableAndKeepsOrigins) {
  for_each_sorted_pair([](const auto& a, const auto& b) {
    const auto first = test::buffer_of(a);
    const auto second = test::buffer_of(b);
    auto expected = combined(std::ranges::merge, a, b);
    test::expect_items(merged(first, second) | with_indices(), expected);
    std::ranges::reverse(expected);
    test::expect_stored(merged(first, second) | reverse() | with_indices(), expected);
  });
}

TEST_F(Merge, SetOperationsKeepDuplicatesAsTheStandardOnesDo) {
  for_each_sorted_pair([](const auto& a, const auto& b) {
    const auto first = test::buffer_of(a);
    const auto second = test::buffer_of(b);
    test::expect_items(union_of(first, second) | with_indices(),
                       combined(std::ranges::set_union, a, b));
    test::expect_stored(intersection_of(first, second) | with_indices(),
                        combined(std::ranges::set_intersection, a, b));
    test::expect_stored(difference_of(first, second) | with_indices(),
                        combined(std::ranges::set_difference, a, b));
    test::expect_stored(symmetric_difference_of(first, second) | with_indices(),
                        combined(std::ranges::set_symmetric_difference, a, b));
  });
}

TEST_F(Merge, PartnersStayTogetherAtTheEdgeOfATile) {
  // One item with no partner comes first, so every even edge would part two others.
  std::vector<int> a(9000);
  std::iota(a.begin(), a.end(), 0);
  const std::vector<int> b(a.begin() + 1, a.end());
  const auto first = test::buffer_of(a);
  const auto second = test::buffer_of(b);
  test::expect_stored(intersection_of(first, second) | with_indices(),
                      combined(std::ranges::set_intersection, a, b));
}

TEST_F(Merge, UnsortedRangesGiveOnlyTheirOwnItems) {
  const auto a = test::buffer_of(test::random_items<int>(9000, 0, 50, 1));
  const auto b = test::buffer_of(test::random_items<int>(7001, 0, 50, 2));
  // The buffers' spare room holds -1.
  EXPECT_EQ(merged(a, b) | where(_1 >= 0 && _1 <= 50) | count(), 16'001);
  EXPECT_EQ(union_of(a, b) | where(_1 < 0 || _1 > 50) | count(), 0);
}

struct by_front {
  SLUICE_FN bool operator()(const cuda::std::array<int, 9>& a,
                            const cuda::std::array<int, 9>& b) const {
    return a[0] > b[0];
  }
};

TEST_F(Merge, TakesLargeRecordsAndAComparator) {
  auto a = sorted_ints(3000, 700, 1);
  auto b = sorted_ints(2000, 700, 2);
  std::ranges::reverse(a);
  std::ranges::reverse(b);
  const auto records = [](const std::vector<int>& keys) {
    std::vector<cuda::std::array<int, 9>> all;
    for (const int key : keys) all.emplace_back().fill(key);
    return test::buffer_of(all);
  };
  std::vector<index_t> origins;
  for (const auto& [origin, key] : combined(std::ranges::merge, a, b, std::greater<>{}))
    origins.push_back(origin);
  const auto first = records(a);
  const auto second = records(b);
  test::expect_stored(merged(first, second, by_front{}) | indices(), origins);
}

TEST_F(Merge, MayOverwriteOneOfItsRanges) {
  auto all = test::buffer_of(std::vector{1, 4, 6});
  merged(all, iota(2, 5)) | into(all);
  EXPECT_EQ(all | to<std::vector>(), (std::vector{1, 2, 3, 4, 4, 6}));
}

TEST(MergeOnHost, MergesByKey) {
  const std::vector<int> left_keys{1, 3};
  const std::vector<double> right_keys{0.5, 3, test::nan};
  const std::vector<char> left{'a', 'b'};
  const std::vector<char> right{'x', 'y', 'z'};
  EXPECT_EQ(
      merged(left_keys, right_keys) | indices() | gather(concat(left, right)) | to<std::vector>(),
      (std::vector{'x', 'a', 'b', 'y', 'z'}));
}

TEST(MergeOnHost, ASetCanStandInsideAnotherSource) {
  const std::vector<int> common =
      concat(intersection_of(std::vector{1, 2, 2, 5}, iota(2, 6)), iota(1));
  EXPECT_EQ(common, (std::vector{2, 5, 0}));
}

}  // namespace
