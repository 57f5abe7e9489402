#include <cstdint>

#include "support/expect.hpp"

namespace {

using namespace sluice;
using WithCoordinates = test::on_device;

TEST_F(WithCoordinates, PutsTheCoordinatesBeforeTheItem) {
  using entry = cuda::std::tuple<index_t, index_t, int>;
  const thrust::device_vector<int> storage(std::vector<int>{0, 5, -1, 7, 0, -1, 0, 9});
  scalar<int> length(6);
  const auto entries = counted(matrix(storage, 3, 2, 3), length) | nonzero() | with_coordinates();
  test::expect_stored(entries, std::vector<entry>{{0, 1, 5}, {1, 0, 7}, {2, 1, 9}});
  length.set(0);
  test::expect_stored(entries, std::vector<entry>{});
}

TEST(WithCoordinatesOnHost, IsUnpackedForACallable) {
  const std::vector<int> storage{1, 2, 3, 4};
  EXPECT_EQ(matrix(storage, 2, 2) | with_coordinates() | where(_1 == _2) | transform(_3) | sum(),
            5);
}

TEST(WithCoordinatesOnHost, KeepsTheNarrowingCheckOfTheItem) {
  const auto entries = grid(20, 20) | on(host) | indices() | with_coordinates();
  using narrow = cuda::std::tuple<int, int, std::int8_t>;
  test::expect_error<size_error>([&] { return entries | to<std::vector<narrow>>(); }, "399");
}

}  // namespace
