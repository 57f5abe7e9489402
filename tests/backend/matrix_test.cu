// The kernels that reduce, scan and transpose matrices, on shapes at the edges between their ways.
#include <algorithm>
#include <array>

#include "support/groups.hpp"
#include "support/oracle.hpp"

namespace {

using namespace sluice;
using MatrixKernels = test::on_device;

/// Calls `body(values, height, width)`. The values are `compose_maps`.
void for_each_shape(const std::function<void(const std::vector<int>&, int, int)>& body) {
  std::vector<std::array<int, 2>> shapes{{1, 1}, {1500, 3}, {97, 65}, {2, 4099}};
  if (!test::light()) {
    shapes.insert(shapes.end(), {{5000, 2},
                                 {1025, 8},
                                 {95, 9},
                                 {96, 17},
                                 {64, 64},
                                 {129, 255},
                                 {33, 257},
                                 {3, 2047},
                                 {5, 2048},
                                 {1, 2'200'001},
                                 {700'001, 3}});
  }
  for (const auto& [height, width] : shapes) {
    SCOPED_TRACE(testing::Message() << height << " x " << width);
    body(test::random_maps(index_t{height} * width), height, width);
  }
}

TEST_F(MatrixKernels, FindTheEarliestLargestOfEachRowAndColumn) {
  for_each_shape([](const std::vector<int>& values, int height, int width) {
    std::vector<index_t> of_row(height, -1);
    std::vector<index_t> of_column(width, -1);
    std::vector<std::int64_t> sums(height);
    for (int i = 0; i < height * width; ++i) {
      for (index_t* best : {&of_row[i / width], &of_column[i % width]}) {
        if (*best < 0 || values[i] > values[*best]) *best = i;
      }
      sums[i / width] += values[i];
    }
    const thrust::device_vector<int> storage(values);
    const auto m = matrix(storage, height, width);
    test::expect_stored(rows(m) | each(sum()), sums);
    test::expect_stored(rows(m) | each(argmax(-1)), of_row);
    test::expect_stored(columns(m) | each(argmax(-1)), of_column);
  });
}

/// Rows of whole vectors, from an address that is aligned for them and from one that is not.
template <class T>
void expect_rows_of_vectors_reduced() {
  constexpr int vector_items = 16 / sizeof(T);
  constexpr int height = 37;
  for (const int vectors : {1, 3, 5, 16, 129, test::light() ? 300 : 4099}) {
    const int width = vectors * vector_items;
    const auto values = test::random_items<T>((height * width) + 1, -100, 100);
    const thrust::device_vector<T> storage(values);
    for (const int skipped : {0, 1}) {
      SCOPED_TRACE(testing::Message() << width << " wide, from " << skipped);
      std::vector<index_t> places;
      std::vector<index_t> positive;
      for (auto row = values.begin() + skipped; std::ssize(places) < height; row += width) {
        places.push_back(std::min_element(row, row + width) - values.begin() - skipped);
        positive.push_back(std::count_if(row, row + width, [](T x) { return x > 0; }));
      }
      const auto all =
          rows(matrix(device_span(storage.data().get() + skipped, height * width), height, width));
      test::expect_stored(all | each(argmin(-1)), places);
      test::expect_stored(all | each(where(_1 > 0) | count()), positive);
    }
  }
}

TEST_F(MatrixKernels, ReduceRowsOfWholeVectors) {
  expect_rows_of_vectors_reduced<std::int8_t>();
  expect_rows_of_vectors_reduced<float>();
  expect_rows_of_vectors_reduced<double>();
}

TEST_F(MatrixKernels, ScanColumnsIntoAMatrixOfAnyShape) {
  constexpr int height = 150;
  constexpr int width = 14;
  const auto values = test::random_maps(height * width);
  const thrust::device_vector<int> storage(values);
  const auto totals =
      columns(matrix(storage, height, width)) | each(inclusive_scan(test::compose_maps{}));
  thrust::device_vector<int> out(values.size());
  for (const int cols : {1, 21, height, 700}) {
    SCOPED_TRACE(cols);
    const int lines = height * width / cols;
    std::vector<int> expected(values.size());
    for (int position = 0, total = 0; position < height * width; ++position) {
      const int value = values[(position % height * width) + (position / height)];
      total = position % height == 0 ? value : test::compose_maps{}(total, value);
      expected[(position % cols * lines) + (position / cols)] = total;
    }
    test::for_each_route([&](const test::route& way) {
      test::poison(out.data().get(), std::ssize(values));
      test::run(way, totals, into(transposed(matrix(out, cols, lines))));
      EXPECT_TRUE(test::same_items(test::download(out.data().get(), std::ssize(values)), expected));
    });
  }
}

TEST_F(MatrixKernels, ScanEachColumnInOrder) {
  constexpr int init = test::compose_maps::real | 0x0305;
  for_each_shape([](const std::vector<int>& values, int height, int width) {
    std::vector<int> expected;
    for (int j = 0; j < width; ++j) {
      for (int i = 0, total = init; i < height; ++i) {
        expected.push_back(total);
        total = test::compose_maps{}(total, values[(i * width) + j]);
      }
    }
    const thrust::device_vector<int> storage(values);
    test::expect_stored(
        columns(matrix(storage, height, width)) | each(exclusive_scan(init, test::compose_maps{})),
        expected);
  });
}

TEST_F(MatrixKernels, TransposeAsTheyReadOrAsTheyWrite) {
  for_each_shape([](const std::vector<int>& values, int height, int width) {
    std::vector<int> expected;
    for (int j = 0; j < width; ++j) {
      for (int i = 0; i < height; ++i) expected.push_back(values[(i * width) + j]);
    }
    const thrust::device_vector<int> storage(values);
    const auto across = transposed(matrix(storage, height, width));
    test::expect_stored(across, expected);

    thrust::device_vector<int> out(values.size());
    const auto expect_written = [&](const auto& items, const auto& to, const auto& wanted) {
      test::for_each_route([&](const test::route& way) {
        test::poison(out.data().get(), std::ssize(values));
        test::run(way, items, into(to));
        EXPECT_TRUE(test::same_items(test::download(out.data().get(), std::ssize(values)), wanted));
      });
    };
    expect_written(storage, transposed(matrix(out, width, height)), expected);
    expect_written(across, transposed(matrix(out, height, width)), values);
  });
}

}  // namespace
