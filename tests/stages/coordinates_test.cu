#include <array>
#include <cstdint>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using Coordinates = test::on_device;

using row_and_column = cuda::std::tuple<index_t, index_t>;

TEST_F(Coordinates, NameTheSurvivorsOfAMatrix) {
  for (const auto& [height, width] : {std::array{0, 2}, {2, 0}, {1, 1}, {131, 67}}) {
    const auto values = test::random_items<int>(height * width, 0, 1);
    std::vector<row_and_column> expected;
    for (int i = 0; i < height; ++i) {
      for (int j = 0; j < width; ++j) {
        if (values[(i * width) + j] != 0) expected.emplace_back(i, j);
      }
    }
    const thrust::device_vector<int> storage(values);
    test::expect_stored(matrix(storage, height, width) | nonzero() | coordinates(), expected);
  }
}

TEST_F(Coordinates, FollowALengthOnTheDevice) {
  const scalar<int> length(3);
  test::expect_stored(counted(grid(5, 2), length) | coordinates(),
                      std::vector<row_and_column>{{0, 0}, {0, 1}, {1, 0}});
}

TEST(CoordinatesOnHost, AreOfTheOriginWhateverCameBetween) {
  const std::vector<int> values{5, 1, 9, 3};
  EXPECT_EQ(matrix(values, 2, 2) | reverse() | drop(1) | coordinates() | to<std::vector>(),
            (std::vector<row_and_column>{{1, 0}, {0, 1}, {0, 0}}));
  EXPECT_EQ(values | where(_1 == 9) | coordinates() | to<std::vector>(),
            std::vector{cuda::std::tuple<index_t>(2)});
}

TEST(CoordinatesOnHost, AreCheckedForNarrowingOneByOne) {
  const auto stored =
      on(host) | coordinates() | to<std::vector<cuda::std::tuple<int, std::int8_t>>>();
  EXPECT_EQ((grid(200, 128) | stored).size(), 25600U);
  test::expect_error<size_error>([&] { return grid(2, 129) | stored; }, "128");
}

}  // namespace
