#include <array>
#include <cstdint>
#include <cuda/std/tuple>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using Columns = test::on_device;

TEST_F(Columns, ReducesTheSurvivorsOfEachColumn) {
  const std::vector<std::array<int, 2>> shapes{{0, 2},     {2, 0},    {1, 1},     {63, 5},  {64, 5},
                                               {20000, 1}, {9000, 3}, {100, 600}, {3, 5000}};
  for (const auto [height, width] : shapes) {
    SCOPED_TRACE(testing::Message() << height << " x " << width);
    const auto values = test::random_items<int>(height * width, -99, 99);
    std::vector<std::int64_t> sums(width);
    std::vector<index_t> smallest(width, -1);
    for (int at = 0; at < height * width; ++at) {
      if (values[at] > 0) sums[at % width] += values[at];
      index_t& best = smallest[at % width];
      if (best < 0 || values[at] < values[best]) best = at;
    }
    const thrust::device_vector<int> items(values);
    const auto groups = columns(matrix(items, height, width));
    test::expect_stored(groups | each(where(_1 > 0) | sum()), sums);
    test::expect_stored(groups | each(argmin(-1)), smallest);
  }
}

TEST(ColumnsOnHost, AreScannedOneAfterAnotherWithTheOriginsOfTheMatrix) {
  const std::vector<int> items{1, 2, 3, 10, 20, 30};
  using totals = std::vector<cuda::std::tuple<index_t, std::int64_t>>;
  const totals scans = columns(matrix(items, 2, 3)) | each(inclusive_scan()) | with_indices();
  EXPECT_EQ(scans, (totals{{0, 1}, {3, 11}, {1, 2}, {4, 22}, {2, 3}, {5, 33}}));
}

TEST(ColumnsOnHost, LeaveTheDestinationsTailAloneWhenCut) {
  const std::vector<int> items{1, 2, 3, 10, 20, 30};
  std::vector<int> sums(3, -1);
  columns(matrix(items, 2, 3)) | take(2) | each(sum<int>()) | into(sums);
  EXPECT_EQ(sums, (std::vector<int>{11, 22, -1}));
}

}  // namespace
