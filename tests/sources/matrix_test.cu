#include <array>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using Matrix = test::on_device;

TEST_F(Matrix, SkipsThePaddingOfItsRows) {
  for (const auto& [height, width, pitch] :
       {std::array{3, 2, 4}, {1, 5, 9}, {129, 1, 2}, {67, 131, 131}, {0, 2, 2}, {2, 0, 3}}) {
    const auto values = test::random_items<int>(height * pitch, 0, 3);
    const thrust::device_vector<int> storage(values);
    std::vector<cuda::std::tuple<index_t, int>> expected;
    for (int i = 0; i < height * width; ++i) {
      const int value = values[(i / width * pitch) + (i % width)];
      if (value != 0) expected.emplace_back(i, value);
    }
    test::expect_stored(matrix(storage, height, width, pitch) | nonzero() | with_indices(),
                        expected);
  }
}

TEST_F(Matrix, IsADestinationThatLeavesThePaddingAlone) {
  test::for_each_route([&](const test::route& way) {
    thrust::device_vector<int> storage(8, -1);
    test::run(way, iota(6), into(matrix(storage, 3, 2, 3)));
    EXPECT_EQ(test::download(storage.data().get(), 8),
              (std::vector<int>{0, 1, -1, 2, 3, -1, 4, 5}));
  });
}

void copy_by_coordinates(const test::route& way) {
  const thrust::device_vector<int> in(std::vector<int>{1, 2, 3, 4, 5, 6});
  thrust::device_vector<int> out(8);
  const auto from = matrix(in, 2, 3);
  const auto to = transposed(matrix(out, 3, 2, 3));
  test::run(way, grid(2, 3),
            for_each([=] SLUICE_FN(index_t i, index_t j) { to(i, j) = from(i, j); }));
  EXPECT_EQ(test::download(out.data().get(), 8), (std::vector<int>{1, 4, 0, 2, 5, 0, 3, 6}));
}

TEST_F(Matrix, IsReadAndWrittenInsideCallables) { test::for_each_route(copy_by_coordinates); }

TEST_F(Matrix, OverADeviceLengthIsZeroWhereThatFallsShort) {
  const thrust::device_vector<int> storage(std::vector<int>{1, 2, 3, 4, 5});
  scalar<int> length(5);
  const auto m = matrix(counted(storage, length), 2, 2, 3);
  test::expect_stored(m, std::vector<int>{1, 2, 4, 5});

  length.set(4);
  buffer<int> out(4);
  test::for_each_route([&](const test::route& way) {
    test::expect_error<size_error>([&] { test::run(way, m, into(out)); },
                                   "needs 5 items, but its storage has 4");
    EXPECT_EQ(test::download(out.data(), out.size()), (std::vector<int>{1, 2, 4, 0}));
  });
}

TEST(MatrixOnHost, TakesAPipelineAndHasOriginsOfItsOwn) {
  const auto m = matrix(iota(9) | reverse(), 2, 2, 3) | on(host);
  EXPECT_EQ(m | to<std::vector>(), (std::vector<int>{8, 7, 5, 4}));
  EXPECT_EQ(m | indices() | to<std::vector>(), (std::vector<index_t>{0, 1, 2, 3}));
}

TEST(MatrixOnHost, OverAZipIsADestination) {
  std::vector<int> a(5);
  std::vector<int> b(5);
  zip(iota(1, 5), iota(5, 9)) | into(matrix(zip(a, b), 2, 2, 3));
  EXPECT_EQ(a, (std::vector<int>{1, 2, 0, 3, 4}));
  EXPECT_EQ(b, (std::vector<int>{5, 6, 0, 7, 8}));
}

TEST(MatrixOnHost, WorksInPlaceAndBesideItselfButNotAcrossItself) {
  std::vector<int> storage{1, 2, 0, 0, 3, 4, 0, 0};
  const auto from_column = [&](int col) {
    return matrix(host_span(storage.data() + col, 8 - col), 2, 2, 4);
  };
  from_column(0) | transform(_1 * 2) | into(from_column(0));
  from_column(0) | transform(_1 * 10) | into(from_column(2));
  EXPECT_EQ(storage, (std::vector<int>{2, 4, 20, 40, 6, 8, 60, 80}));
  test::expect_error<size_error>([&] { from_column(0) | into(from_column(1)); }, "overlaps");
}

TEST(MatrixOnHost, RefusesABadShape) {
  std::vector<int> storage(6);
  test::expect_error<size_error>([&] { return matrix(storage, 2, 4); }, "needs 8 items");
  test::expect_error<size_error>([&] { return matrix(storage, 2, 3, 4); }, "needs 7 items");
  test::expect_error<size_error>([&] { return matrix(storage, 2, 3, 2); }, "pitch 2 is under");
  test::expect_error<size_error>([&] { return matrix(storage, -1, 3); }, "-1 is negative");
  test::expect_error<size_error>([&] { return matrix(storage, 5, 1, index_t{1} << 62); },
                                 "64 bits");
  test::expect_error<size_error>([] { return matrix(iota(5), 2, 3) | on(host) | count(); },
                                 "has 5");
  test::expect_error<size_error>([&] { iota(7) | into(matrix(storage, 2, 3)); }, "7 items");
}

}  // namespace
