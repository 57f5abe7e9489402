#include <cstdint>
#include <string>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using IntoRows = test::on_device;

/// Lists of at most `width` values, which start as -1, and their counts.
struct row_lists {
  int height;
  int width;
  thrust::device_vector<int> slots = thrust::device_vector<int>(height * width, -1);
  thrust::device_vector<int> counts = thrust::device_vector<int>(height + 1, -1);

  /// The value of an item is its position. Items of row -9 are filtered out.
  void fill(const test::route& way, const std::vector<int>& row_numbers) {
    const auto items = test::buffer_of(row_numbers);
    const auto values = iota(static_cast<int>(row_numbers.size()));
    test::run(way, zip(items, values) | where(_1 != -9),
              into_rows(matrix(slots, height, width), counts));
  }

  void expect(const std::vector<int>& in_slots, const std::vector<int>& in_counts) const {
    EXPECT_TRUE(test::same_items(test::download(slots.data().get(), height * width), in_slots));
    EXPECT_TRUE(test::same_items(test::download(counts.data().get(), height + 1), in_counts));
  }
};

TEST_F(IntoRows, WritesEveryCountAndNoUnusedSlot) {
  for (const int height : {0, 1, 3001}) {
    const int width = 5;
    auto counts = test::random_items<int>(height, 0, width);
    std::vector<int> row_numbers;
    std::vector<int> slots(height * width, -1);
    for (int row = 0; row < height; ++row) {
      for (int col = 0; col < counts[row]; ++col) {
        if (col == 2) row_numbers.push_back(-9);
        slots[(row * width) + col] = static_cast<int>(row_numbers.size());
        row_numbers.push_back(row);
      }
    }
    counts.push_back(-1);
    test::for_each_route([&](const test::route& way) {
      row_lists lists{height, width};
      lists.fill(way, row_numbers);
      lists.expect(slots, counts);
    });
  }
}

TEST_F(IntoRows, GivesEmptyRowsForNoItems) {
  test::for_each_route([&](const test::route& way) {
    row_lists lists{2, 1};
    lists.fill(way, {});
    lists.expect({-1, -1}, {0, 0, -1});
  });
}

TEST_F(IntoRows, CutsRowsThatOverflowAndNeedsTheLongest) {
  test::for_each_route([&](const test::route& way) {
    row_lists lists{3, 2};
    const auto overfill = [&] { lists.fill(way, {0, 0, 0, 1, 2, 2, 2, 2}); };
    EXPECT_THAT(overfill,
                testing::Throws<capacity_error>(testing::Property(&capacity_error::needed, 4)));
    lists.expect({0, 1, 3, -1, 4, 5}, {2, 1, 2, -1});
  });
}

TEST_F(IntoRows, SkipsAndReportsABadRow) {
  test::for_each_route([&](const test::route& way) {
    for (const int bad : {-1, 2}) {
      row_lists lists{2, 2};
      test::expect_error<index_error>([&] { lists.fill(way, {bad, 0, bad, 1, bad}); },
                                      "the row " + std::to_string(bad) + " is outside");
      lists.expect({1, -1, 3, -1}, {1, 1, -1});
    }
  });
}

TEST_F(IntoRows, ReportsRowsOutOfOrder) {
  test::for_each_route([&](const test::route& way) {
    row_lists lists{3, 2};
    test::expect_error<index_error>([&] { lists.fill(way, {0, 2, 0, 2}); },
                                    "an item of row 0 follows one of row 2");
  });
}

TEST(IntoRowsOnHost, FillsColumnsThroughATransposedMatrix) {
  const std::vector<int> row_numbers{0, 0, 2};
  std::vector<char> slots(6, '.');
  std::vector<index_t> counts(4);
  int length = 0;
  zip(row_numbers, iota('a', 'd')) |
      into_rows(transposed(matrix(slots, 2, 3)), counted(counts, &length));
  EXPECT_EQ(std::string(slots.begin(), slots.end()), "a.cb..");
  EXPECT_EQ(counts, (std::vector<index_t>{2, 0, 1, 0}));
  EXPECT_EQ(length, 3);
}

TEST(IntoRowsOnHost, RefusesCountsThatAreTooFewOrTooNarrow) {
  std::vector<int> slots(256);
  std::vector<std::int8_t> counts(2);
  const auto fill = [&](int height, int width) {
    zip(iota(1), iota(1)) | into_rows(matrix(slots, height, width), counts);
  };
  test::expect_error<size_error>([&] { fill(3, 1); }, "3 rows do not fit in 2 counts");
  test::expect_error<size_error>([&] { fill(2, 128); }, "128");
}

}  // namespace
