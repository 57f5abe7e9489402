#include <array>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using Transposed = test::on_device;

TEST_F(Transposed, TransposesInPlace) {
  for (const auto& [height, width] : {std::array{2, 3}, {1, 7}, {0, 2}, {97, 97}, {65, 257}}) {
    const auto values = test::random_items<int>(height * width, 0, 999);
    std::vector<int> expected;
    for (int j = 0; j < width; ++j) {
      for (int i = 0; i < height; ++i) expected.push_back(values[(i * width) + j]);
    }
    thrust::device_vector<int> storage(values);
    const auto m = transposed(matrix(storage, height, width));
    test::for_each_route([&](const test::route& way) {
      test::upload(storage.data().get(), values);
      test::run(way, m, into(storage));
      EXPECT_TRUE(
          test::same_items(test::download(storage.data().get(), std::ssize(values)), expected));
    });
  }
}

TEST(TransposedOnHost, HasOriginsAndCoordinatesOfItsOwn) {
  const std::vector<int> storage{0, 0, 7, -1, 0, 0, 0};
  const auto found = transposed(matrix(storage, 2, 3, 4)) | nonzero();
  EXPECT_EQ(found | indices() | to<std::vector>(), std::vector<index_t>{4});
  EXPECT_EQ(found | coordinates() | to<std::vector>(),
            (std::vector<cuda::std::tuple<index_t, index_t>>{{2, 0}}));
}

TEST(TransposedOnHost, IsADestinationAndItsOwnInverse) {
  std::vector<int> storage(6);
  iota(6) | into(transposed(matrix(storage, 2, 3)));
  EXPECT_EQ(storage, (std::vector<int>{0, 2, 4, 1, 3, 5}));
  EXPECT_EQ(transposed(transposed(matrix(storage, 2, 3))) | to<std::vector>(), storage);
}

TEST(TransposedOnHost, TakesAnythingWithRowsAndColumns) {
  EXPECT_EQ(transposed(grid(2, 3) | transform((_1 * 10) + _2)) | on(host) | to<std::vector>(),
            (std::vector<index_t>{0, 10, 1, 11, 2, 12}));
  EXPECT_EQ(transposed(matrix(iota(4), 2, 2)) | on(host) | to<std::vector>(),
            (std::vector<int>{0, 2, 1, 3}));
  test::expect_error<size_error>(
      [] { return transposed(grid(2, 3) | take(5)) | on(host) | count(); },
      "6 items, but the pipeline gives 5");
}

}  // namespace
