#include <array>
#include <limits>

#include "support/expect.hpp"

namespace {

using namespace sluice;
using Grid = test::on_device;

TEST_F(Grid, IsNestedLoops) {
  using point = cuda::std::tuple<index_t, index_t, index_t>;
  for (const auto& [planes, height, width] :
       {std::array{2, 3, 4}, {1, 1, 1}, {7, 1, 641}, {3, 129, 33}, {0, 2, 2}, {2, 2, 0}}) {
    std::vector<point> expected;
    for (int i = 0; i < planes; ++i) {
      for (int j = 0; j < height; ++j) {
        for (int k = 0; k < width; ++k) expected.emplace_back(i, j, k);
      }
    }
    test::expect_stored(grid(planes, height, width), expected);
  }
}

TEST_F(Grid, DividesExactlyAtAnySize) {
  using point = cuda::std::tuple<index_t, index_t>;
  const index_t one = 1;
  for (const index_t width :
       {one, one * 3, one * 1581, one << 31, (one << 32) + 1, (one << 61) - 1, (one << 62) + 1}) {
    const index_t height = std::numeric_limits<index_t>::max() / width;
    const index_t items = height * width;
    for (const index_t first : {items - 3, std::max(items - width - 2, one), (one << 32) - 2}) {
      std::vector<point> expected;
      for (index_t i = first; i < first + 3; ++i) expected.emplace_back(i / width, i % width);
      test::expect_stored(grid(height, width) | drop(first) | take(3), expected);
    }
  }
}

TEST(GridOnHost, HasRowMajorOrigins) {
  EXPECT_EQ(grid(3, 4) | on(host) | where(_1 == _2) | indices() | to<std::vector>(),
            (std::vector<index_t>{0, 5, 10}));
}

TEST(GridOnHost, RefusesABadShape) {
  test::expect_error<size_error>([] { return grid(0, -2); }, "grid: the size -2");
  test::expect_error<size_error>([] { return grid(index_t{1} << 32, index_t{1} << 31); },
                                 "64 bits");
}

}  // namespace
