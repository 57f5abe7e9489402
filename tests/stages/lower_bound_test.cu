#include <algorithm>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using LowerBound = test::on_device;

TEST_F(LowerBound, CountsTheEntriesUnderEachItem) {
  // 10, 10, 10, 11, 11, 11, ... 79
  test::expect_mapped(lower_bound(iota(30, 240) | transform(_1 / 3)), [](index_t, int value) {
    return index_t{std::clamp((3 * value) - 30, 0, 210)};
  });
}

TEST_F(LowerBound, FollowsTheLengthOfATableOnTheDevice) {
  for (int n = 0; n <= 9; ++n) {
    auto entries = test::random_items<int>(n, 0, 9, n + 1);
    std::ranges::sort(entries);
    std::vector<index_t> expected;
    for (int value = -1; value < 11; ++value) {
      expected.push_back(std::ranges::lower_bound(entries, value) - entries.begin());
    }
    const auto table = test::buffer_of(entries);
    test::expect_stored(iota(-1, 11) | lower_bound(table), expected);
  }
}

TEST(LowerBoundOnHost, PutsNanLast) {
  const std::vector<float> table{1, test::infinity, test::nan};
  using limits = std::numeric_limits<double>;
  const std::vector<double> items{limits::quiet_NaN(), limits::infinity(), 1.5};
  EXPECT_EQ(items | lower_bound(table) | to<std::vector>(), (std::vector<index_t>{2, 1, 1}));
}

TEST(LowerBoundOnHost, ComparesSignedWithUnsignedByValue) {
  const std::vector<unsigned> unsigned_items{0, 5};
  const std::vector<int> signed_items{-1, 3};
  const std::vector<int> in_unsigned = signed_items | lower_bound(unsigned_items);
  const std::vector<int> in_signed = unsigned_items | lower_bound(signed_items);
  EXPECT_EQ(in_unsigned, (std::vector<int>{0, 1}));
  EXPECT_EQ(in_signed, (std::vector<int>{1, 2}));
}

}  // namespace
