#include <algorithm>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using Count = test::on_device;

TEST_F(Count, CountsSurvivorsAtEveryTileEdge) {
  for (const index_t n : test::edge_lengths(1 << 20)) {
    const auto values = test::random_items<int>(n, 0, 9);
    const thrust::device_vector<int> items(values);
    const index_t expected = std::ranges::count_if(values, [](int value) { return value > 6; });
    test::expect_value(items | where(_1 > 6), count(), expected);
  }
}

TEST_F(Count, WithoutAFilterIsTheLength) {
  test::expect_value(iota(7), count(), index_t{7});
  const auto items = test::buffer_of<int>({4, 1, 5});
  test::expect_value(items, count(), index_t{3});
}

TEST_F(Count, RefusesATypeThatMayBeTooSmall) {
  scalar<std::int8_t> small;
  test::expect_error<size_error>([&] { iota(128) | where(_1 < 2) | count().into(small); }, "128");
  iota(127) | where(_1 < 2) | count().into(small);
  EXPECT_EQ(small.get(), 2);
}

TEST_F(Count, HugePast32Bits) {
  const index_t n = (index_t{1} << 32) + 3;
  test::for_each_waiting_route([&](const test::route& way) {
    EXPECT_EQ(iota(n) | test::on(way) | where(_1 >= 0) | count(), 4294967299);
  });
}

}  // namespace
