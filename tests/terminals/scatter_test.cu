#include <cstdint>
#include <cuda/functional>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using Scatter = test::on_device;

// Three bytes, so that some lie across two words.
struct three_bytes {
  std::uint8_t a, b, c;

  bool operator==(const three_bytes&) const = default;
  friend SLUICE_FN three_bytes operator+(const three_bytes& x, const three_bytes& y) {
    return {static_cast<std::uint8_t>(x.a + y.a), static_cast<std::uint8_t>(x.b + y.b),
            static_cast<std::uint8_t>(x.c + y.c)};
  }
};

/// Combines `values` into the middle of an array of `init`, whose ends must stay as they are.
template <class T, class Op>
void expect_combined(const std::vector<T>& values, const T& init, const Op& op) {
  for (const int room : {1, 14, 1001, 40'000}) {  // the last has too many for partial totals
    const auto positions = test::random_items<int>(std::ssize(values), 0, room - 1);
    const std::vector<T> before(room + 2, init);
    std::vector<T> expected = before;
    for (std::size_t i = 0; i < values.size(); ++i) {
      T& total = expected[positions[i] + 1];
      total = static_cast<T>(op(total, values[i]));
    }
    buffer<int> places(std::ssize(values));
    buffer<T> items(std::ssize(values));
    buffer<T> out(room + 2);
    test::upload(places.data(), positions);
    test::upload(items.data(), values);
    const auto pairs = zip(device_span(places.data(), places.capacity()),
                           device_span(items.data(), items.capacity()));
    test::for_each_route([&](const test::route& way) {
      test::upload(out.data(), before);
      test::run(way, pairs, scatter(device_span(out.data() + 1, room), op));
      EXPECT_TRUE(test::same_items(test::download(out.data(), room + 2), expected));
    });
  }
}

TEST_F(Scatter, CombinesWithAnInstructionWhereThereIsOne) {
  expect_combined(test::random_items<int>(5000, -9, 99), 7, cuda::std::plus<>{});
  expect_combined(test::random_items<double>(5000, -9, 99), 0.5, _1 + _2);
  expect_combined(test::random_items<index_t>(5000, -999, 999), index_t{0}, cuda::minimum<>{});
  expect_combined(test::random_items<unsigned>(5000, -2, 999), 5U, cuda::maximum<>{});
}

TEST_F(Scatter, CombinesWithAnyOtherOperation) {
  expect_combined(test::random_items<index_t>(3000, -999, 999), index_t{5}, _1 ^ _2);
  expect_combined(test::random_items<float>(3000, -999, 999), 0.F, cuda::minimum<>{});
}

TEST_F(Scatter, CombinesSmallItemsAndLeavesTheirNeighboursAlone) {
  expect_combined(test::random_items<std::uint8_t>(3000, 0, 255), std::uint8_t{9}, _1 + _2);
  expect_combined(test::random_items<std::int16_t>(3000, -5, 9), std::int16_t{-3}, _1 + _2);
  expect_combined(std::vector(3000, three_bytes{1, 2, 251}), three_bytes{4, 5, 6}, _1 + _2);
}

TEST_F(Scatter, SkipsAndReportsABadPositionUnlessItIsFilteredOut) {
  const auto send = [](const test::route& way, const std::vector<int>& to, buffer<int>& out) {
    const auto positions = test::buffer_of(to);
    const auto values = iota(10, 10 + static_cast<int>(to.size()));
    test::run(way, zip(positions, values) | where(_1 != -9), scatter(out));
  };
  test::for_each_route([&](const test::route& way) {
    auto out = test::buffer_of<int>({0, 0, 0});
    send(way, {}, out);
    send(way, {-9, 2}, out);
    test::expect_error<index_error>([&] { send(way, {0, 3}, out); },
                                    "the position 3 is outside a destination of 3 items");
    test::expect_error<index_error>([&] { send(way, {-1}, out); }, "the position -1");
    EXPECT_EQ(test::download(out.data(), out.size()), (std::vector<int>{10, 0, 11}));
  });
}

struct wide_duplicate {
  SLUICE_FN cuda::std::tuple<int, cuda::std::tuple<int, index_t>> operator()(int i) const {
    return {i % 37, {i, -i}};
  }
};

TEST_F(Scatter, LetsOneDuplicateWinWhole) {
  test::for_each_route([&](const test::route& way) {
    thrust::device_vector<int> a(37, -1);
    thrust::device_vector<index_t> b(37);
    test::run(way, iota(50'000) | transform(wide_duplicate{}), scatter(zip(a, b)));
    const auto firsts = test::download(a.data().get(), 37);
    const auto seconds = test::download(b.data().get(), 37);
    for (int i = 0; i < 37; ++i) {
      EXPECT_EQ(firsts[i] % 37, i);
      EXPECT_EQ(seconds[i], -firsts[i]);
    }
  });
}

TEST(ScatterOnHost, PermutesInPlace) {
  std::vector<int> items{10, 20, 30};
  const std::vector<int> positions{1, 2, 0};
  zip(positions, items) | scatter(items);
  EXPECT_EQ(items, (std::vector<int>{30, 10, 20}));
}

TEST(ScatterOnHost, CountsAMatrixsPositionsWithoutItsPitch) {
  std::vector<int> storage(5, 1);
  const std::vector<int> positions{2, 3, 2};
  zip(positions, iota(5, 8)) | scatter(matrix(storage, 2, 2, 3), _1 * _2);
  EXPECT_EQ(storage, (std::vector<int>{1, 1, 1, 35, 6}));
}

TEST(ScatterOnHost, RefusesATypeTooSmallForOrigins) {
  std::vector<std::int8_t> out(200);
  test::expect_error<size_error>([&] { zip(iota(200), iota(200) | indices()) | scatter(out); },
                                 "199");
}

}  // namespace
