#include <cstdint>
#include <utility>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using ExclusiveScan = test::on_device;

/// Associative, but not commutative: the latest item that is not zero.
struct latest_nonzero {
  SLUICE_FN int operator()(int earlier, int later) const { return later != 0 ? later : earlier; }
};

TEST_F(ExclusiveScan, GivesTheSumsBeforeEachItemAndKeepsOrigins) {
  test::expect_mapped(exclusive_scan(), [total = std::int64_t{0}](index_t, int value) mutable {
    return std::exchange(total, total + value);
  });
}

TEST_F(ExclusiveScan, AppliesItsOpInOrder) {
  auto values = test::random_items<int>(test::light() ? 4097 : 70'001, -5000, 9);
  std::vector<int> expected;
  int latest = -1;
  for (int& value : values) {
    if (value < 0) value = 0;
    expected.push_back(latest);
    if (value != 0) latest = value;
  }
  const auto items = test::buffer_of(values);
  test::expect_stored(items | exclusive_scan(-1, latest_nonzero{}), expected);
}

TEST(ExclusiveScanOnHost, UsesInitOnceAndInItsType) {
  const std::vector<int> items(50'000, 1);
  const auto totals = items | exclusive_scan(0.5) | to<std::vector>();
  EXPECT_EQ(totals.front(), 0.5);
  EXPECT_EQ(totals.back(), 49'999.5);
}

TEST(ExclusiveScanOnHost, WorksInPlace) {
  std::vector<int> items{2, 3, 4};
  items | exclusive_scan(1, _1 * _2) | into(items);
  EXPECT_EQ(items, (std::vector<int>{1, 2, 6}));
}

}  // namespace
