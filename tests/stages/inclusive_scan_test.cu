#include <cstdint>
#include <numeric>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using InclusiveScan = test::on_device;

TEST_F(InclusiveScan, GivesRunningSumsAndKeepsOrigins) {
  test::expect_mapped(inclusive_scan(), [total = std::int64_t{0}](index_t, int value) mutable {
    return total += value;
  });
}

TEST_F(InclusiveScan, WritesStraightToTheDestinationAtEveryTileEdge) {
  for (const index_t n : test::edge_lengths(1 << 15)) {
    auto values = test::random_items<std::int64_t>(n, -9, 99);
    const thrust::device_vector<std::int64_t> items(values);
    std::partial_sum(values.begin(), values.end(), values.begin());
    test::expect_stored(items | inclusive_scan(), values);
  }
}

TEST_F(InclusiveScan, WidensSmallIntegers) {
  const thrust::device_vector<std::uint8_t> ones(260, 1);
  std::vector<std::uint64_t> expected(260);
  std::iota(expected.begin(), expected.end(), 1);
  test::expect_returned(ones | inclusive_scan(), expected);
}

TEST_F(InclusiveScan, ShowsItsOpNoPadding) {
  thrust::device_vector<int> strays(1);
  for (const int n : {1, 5, 129, 4097, 50'000}) {
    const auto sevens = test::buffer_of(std::vector<int>(n, 7));
    std::vector<int> expected(n, 7);
    std::partial_sum(expected.begin(), expected.end(), expected.begin());
    test::expect_items(sevens | inclusive_scan(test::add_sevens{strays.data().get()}), expected);
  }
  EXPECT_EQ(strays[0], 0);
}

TEST(InclusiveScanOnHost, AddsTuplesByElement) {
  using total = cuda::std::tuple<std::int64_t, float>;
  const std::vector<cuda::std::tuple<std::int8_t, float>> items{{100, 0.5F}, {100, 0.25F}};
  EXPECT_EQ(items | inclusive_scan() | to<std::vector>(),
            (std::vector<total>{{100, 0.5F}, {200, 0.75F}}));
}

TEST(InclusiveScanOnHost, WorksInPlace) {
  std::vector<std::int64_t> items{1, 2, 3};
  items | inclusive_scan() | into(items);
  EXPECT_EQ(items, (std::vector<std::int64_t>{1, 3, 6}));
}

}  // namespace
