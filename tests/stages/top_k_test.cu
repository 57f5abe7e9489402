#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <string>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using TopK = test::on_device;

void expect_top_positions(const std::vector<float>& values, std::initializer_list<index_t> ks) {
  std::vector<index_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](index_t a, index_t b) {
    return std::isnan(values[b]) ? !std::isnan(values[a]) : values[a] > values[b];
  });
  const thrust::device_vector<float> items(values);
  for (const index_t k : ks) {
    SCOPED_TRACE(testing::Message() << "the top " << k << " of " << values.size());
    const std::vector<index_t> top(order.begin(), order.begin() + std::min(k, std::ssize(order)));
    test::expect_stored(items | top_k(k) | indices(), top);
  }
}

struct peaks_at_both_ends {
  index_t last;

  SLUICE_FN std::uint8_t operator()(index_t i) const { return i == 0 || i == last ? 9 : 1; }
};

TEST_F(TopK, GivesTheLargestFirstAndTiesToTheEarliest) {
  for (const index_t k : {0, 1, 300, 1 << 20}) {
    test::expect_stage(top_k(k), [&](test::tagged_items<int> in) {
      std::ranges::stable_sort(in, std::greater<>{},
                               [](const auto& x) { return cuda::std::get<1>(x); });
      in.resize(std::min(k, std::ssize(in)));
      return in;
    });
  }
}

// One block selects the first three k. The others give tiles of 16, 8 and 4 items, and then none.
TEST_F(TopK, SelectsWithEveryWidthOfTile) {
  const index_t n = test::light() ? 20'011 : (1 << 20) + 3;
  expect_top_positions(test::random_items<float>(n, -50'000, 50'000),
                       {1, n >> 12, n >> 10, n >> 8, n >> 6, n >> 4, n >> 1});
}

TEST_F(TopK, FindsWinnersThatShareATileOrLieInTheShortOne) {
  for (const index_t n : {16'383, 16'384, 16'385}) {
    std::vector<float> values(n, 3);
    expect_top_positions(values, {1, 100});
    std::iota(values.begin(), values.end(), -4000.0F);
    expect_top_positions(values, {1, 100});
    std::ranges::reverse(values);
    expect_top_positions(values, {1, 100});
  }
}

TEST_F(TopK, SelectsAroundTheMostThatABlockKeeps) {
  for (const index_t n : {1023, 1025, 20'011}) {
    expect_top_positions(test::random_items<float>(n, -500, 500), {2, 1023, 1024, 1025});
  }
}

// Around the first length with coarse tiles, and then with wider ones.
TEST_F(TopK, HeavyInputsDescendThroughCoarseTiles) {
  for (const index_t n : {1 << 19, (1 << 19) + 1, (1 << 22) + 513}) {
    std::vector<float> values = test::random_items<float>(n, -50'000, 50'000);
    expect_top_positions(values, {2, 256, 1024});
    std::iota(values.begin(), values.end(), 0.0F);
    expect_top_positions(values, {2, 256, 1024});
    std::ranges::fill(values, 3.0F);
    expect_top_positions(values, {2, 256, 1024});
  }
}

TEST_F(TopK, FeedsAStageThatReadsItAgain) {
  auto values = test::random_items<int>(20'011, -5000, 5000);
  const auto items = test::buffer_of(values);
  std::ranges::sort(values, std::greater<>{});
  for (const index_t k : {1, 9, 1025}) {
    test::expect_items(items | top_k(k) | reverse(), std::vector(values.rend() - k, values.rend()));
  }
}

template <class Key>
void expect_top_of_ties(const std::vector<Key>& values) {
  const auto items = test::buffer_of(values, 50'000);
  for (const index_t k : {1, 5, 33, 500}) {
    std::vector<index_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater<>{}, [&](index_t i) { return values[i]; });
    order.resize(std::min(k, std::ssize(order)));
    test::expect_stored(items | top_k(k) | indices(), order);
  }
}

TEST_F(TopK, ChoosesAmongTiedTilesByKeysOfAnyWidth) {
  for (const index_t n : {0, 7, 20'011}) {
    expect_top_of_ties(test::random_items<std::int8_t>(n, -128, 127));
    expect_top_of_ties(test::random_items<std::int64_t>(n, -3000, 3000));
  }
}

TEST_F(TopK, TakesNanOnlyWhenNothingElseIsLeft) {
  std::vector<float> values(5000, test::nan);
  values[1] = -test::nan;
  values[700] = -test::infinity;
  values[1500] = -0.0F;
  values[3000] = 0.0F;
  values[4999] = test::infinity;
  expect_top_positions(values, {2, 4, 7});
}

TEST_F(TopK, HugeInputKeepsItsOrigins) {
  const index_t n = (index_t{1} << 31) + 5;
  EXPECT_EQ(iota(n) | top_k(3, peaks_at_both_ends{n - 1}) | indices() | to<std::vector>(),
            (std::vector<index_t>{0, n - 1, 1}));
}

TEST(TopKOnHost, GoesByAKeyOfAnyType) {
  const std::vector<std::string> words{"fig", "quince", "pear", "banana"};
  const auto length = [](const std::string& word) { return word.size(); };
  EXPECT_EQ(words | top_k(2, length) | to<std::vector>(), (std::vector{words[1], words[3]}));
  EXPECT_EQ(words | top_k(2) | to<std::vector>(), (std::vector{words[1], words[2]}));
}

TEST(TopKOnHost, HasALengthThatTheHostKnows) {
  const std::vector<int> values{4, 9, 2, 7};
  std::vector<int> best(2);
  values | top_k(2) | into(best);
  EXPECT_EQ(best, (std::vector{9, 7}));
}

TEST(TopKOnHost, RefusesANegativeNumber) {
  test::expect_error<size_error>([] { (void)top_k(-1); }, "top_k: the size -1");
}

}  // namespace
