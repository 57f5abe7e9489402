#include <array>
#include <cstdint>
#include <numeric>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using Rows = test::on_device;

TEST_F(Rows, ReducesAndScansEachRowWithoutThePitch) {
  const std::vector<std::array<int, 2>> shapes{{0, 2},   {2, 0},    {1, 1},   {3000, 3},
                                               {70, 17}, {33, 129}, {2, 9000}};
  for (const auto [height, width] : shapes) {
    SCOPED_TRACE(testing::Message() << height << " x " << width);
    const int pitch = width + 2;
    const auto values = test::random_items<int>(height * pitch, -99, 99);
    std::vector<std::int64_t> sums;
    std::vector<std::int64_t> scans;
    for (int i = 0; i < height; ++i) {
      sums.push_back(0);
      for (int j = 0; j < width; ++j) scans.push_back(sums.back() += values[(i * pitch) + j]);
    }
    const thrust::device_vector<int> items(values);
    const auto groups = rows(matrix(items, height, width, pitch));
    test::expect_stored(groups | each(sum()), sums);
    test::expect_stored(groups | each(inclusive_scan()), scans);
  }
}

TEST(RowsOnHost, KeepTheOriginsAndCoordinatesOfTheMatrix) {
  const std::vector<int> items{1, 9, 2, 8, 3, 4};
  const auto m = matrix(items, 2, 3);
  EXPECT_EQ(rows(m) | each(argmax(-1)) | to<std::vector>(), (std::vector<index_t>{1, 3}));
  EXPECT_EQ(
      rows(m) | each(where(_1 > 2) | coordinates() | transform(_2) | sum()) | to<std::vector>(),
      (std::vector<index_t>{1, 3}));
}

TEST(RowsOnHost, MayBePlacedAndCutBeforeEach) {
  const std::vector<index_t> sums = rows(matrix(iota(6), 3, 2)) | on(host) | take(2) | each(sum());
  EXPECT_EQ(sums, (std::vector<index_t>{1, 5}));
}

TEST(RowsOnHost, NeedACountTypeThatHoldsOnlyOneRow) {
  const std::vector<int> items(600, 1);
  std::vector<std::uint8_t> counts(3);
  rows(matrix(items, 3, 200)) | each(count()) | into(counts);
  EXPECT_EQ(counts, std::vector<std::uint8_t>(3, 200));
  test::expect_error<size_error>(
      [&] { rows(matrix(items, 2, 300)) | each(count()) | into(counts); }, "300");
}

TEST(RowsOnHost, RefuseAPipelineThatLostItsShape) {
  const std::vector<int> items(6);
  test::expect_error<size_error>(
      [&] { (void)(rows(matrix(items, 2, 3) | take(4)) | each(sum()) | count()); },
      "rows: the shape has 6 items, but the pipeline gives 4");
}

}  // namespace
