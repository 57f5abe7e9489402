#include <cstdint>

#include "support/expect.hpp"

namespace {

using namespace sluice;
using Into = test::on_device;

TEST_F(Into, LeavesALongerTailAlone) {
  thrust::device_vector<int> out(5);
  test::for_each_route([&](const test::route& way) {
    test::poison(out.data().get(), 5);
    test::run(way, iota(3), into(out));
    EXPECT_EQ(test::download(out.data().get(), 5), (std::vector<int>{0, 1, 2, -1, -1}));
  });
}

TEST_F(Into, RefusesAShortRangeBeforeAnyLaunch) {
  thrust::device_vector<int> out(2);
  scalar<int> length(99);
  test::expect_error<size_error>([&] { iota(5, 8) | into(out); },
                                 "into: 3 items do not fit in a capacity of 2");
  test::expect_error<capacity_error>([&] { iota(5, 8) | into(out, length); }, "3 items");
  EXPECT_EQ(test::download(out.data().get(), 2), (std::vector<int>{0, 0}));
  EXPECT_EQ(length.get(), 99);
}

TEST_F(Into, FindsAnOverflowOfALengthOnTheDevice) {
  const auto items = test::buffer_of<int>({4, 1, 5});
  buffer<int> out(2);
  test::for_each_route([&](const test::route& way) {
    test::poison(out.data(), 2);
    out.clear();
    test::expect_error<capacity_error>([&] { test::run(way, items, into(out)); },
                                       "into: 3 items do not fit in a capacity of 2");
    EXPECT_EQ(test::download(out.data(), out.size()), (std::vector<int>{4, 1}));
  });
}

template <class Length>
void expect_length_between_neighbours() {
  thrust::device_vector<int> out(3);
  buffer<Length> lengths(3);
  test::upload(lengths.data(), {9, 9, 9});
  iota(2) | into(out, lengths.data() + 1);
  EXPECT_EQ(test::download(lengths.data(), 3), (std::vector<Length>{9, 2, 9}));
}

TEST_F(Into, WritesALengthOfAnyIntegerType) {
  expect_length_between_neighbours<std::int8_t>();
  expect_length_between_neighbours<std::uint16_t>();
  expect_length_between_neighbours<int>();
  expect_length_between_neighbours<std::size_t>();
}

TEST_F(Into, RefusesALengthTypeThatMayBeTooSmall) {
  thrust::device_vector<int> out(200);
  scalar<std::int8_t> length;
  test::expect_error<size_error>([&] { iota(128) | into(out, length); }, "can reach 128");
  iota(127) | into(out, length);
  EXPECT_EQ(length.get(), 127);
}

TEST(IntoOnHost, FinishesAndThrowsAtOnce) {
  const std::vector<int> items{4, 1, 5, 6};
  std::vector<int> out(2);
  int length = 0;
  test::expect_error<capacity_error>([&] { items | where(_1 > 3) | into(out, &length); },
                                     "3 items");
  EXPECT_EQ(out, (std::vector<int>{4, 5}));
  EXPECT_EQ(length, 2);
}

}  // namespace
