#include <stdexcept>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using ForEach = test::on_device;

struct tally_visit {
  int* visits;

  SLUICE_FN void operator()(int value) const { ++visits[value]; }
};

TEST_F(ForEach, VisitsEachSurvivorOnce) {
  for (const index_t n : test::edge_lengths(1 << 14)) {
    std::vector<int> values(n);
    std::vector<int> expected(n + 1);
    for (int i = 0; i < n; ++i) {
      values[i] = i;
      expected[i] = i % 3 != 0 ? 1 : 0;
    }
    const auto items = test::buffer_of(values);
    test::for_each_route([&](const test::route& way) {
      thrust::device_vector<int> visits(n + 1);
      test::run(way, items | where(_1 % 3 != 0), for_each(tally_visit{visits.data().get()}));
      EXPECT_TRUE(test::same_items(test::download(visits.data().get(), n + 1), expected));
    });
  }
}

struct tally_cell {
  int* visits;
  index_t rows;
  index_t cols;

  SLUICE_FN void operator()(index_t layer, index_t row, index_t col) const {
    ++visits[(((layer * rows) + row) * cols) + col];
  }
};

// A GPU visits a large grid in tiles of 16 rows and 64 columns.
TEST_F(ForEach, VisitsEachCellOfAGridOnce) {
  for (const auto& [rows, cols] : {std::pair{32, 256}, {33, 257}, {25, 193}, {24, 192}, {3, 1}}) {
    const int cells = 2 * rows * cols;
    for (const int taken : {cells, cells - cols, cells - 1}) {
      std::vector<int> expected(cells + 1);
      for (int i = 0; i < taken; ++i) expected[i] = i % cols != 2 ? 1 : 0;
      test::for_each_route([&, height = rows, width = cols](const test::route& way) {
        thrust::device_vector<int> visits(cells + 1);
        test::run(way, grid(2, height, width) | take(taken) | where(_3 != 2),
                  for_each(tally_cell{visits.data().get(), height, width}));
        EXPECT_TRUE(test::same_items(test::download(visits.data().get(), cells + 1), expected));
      });
    }
  }
}

TEST(ForEachOnHost, UnpacksTuplesAndIgnoresAResult) {
  std::vector<index_t> out(6);
  grid(2, 3) | on(host) | for_each([&](index_t i, index_t j) { return out[(j * 2) + i] = i + j; });
  EXPECT_EQ(out, (std::vector<index_t>{0, 1, 1, 2, 2, 3}));
}

TEST(ForEachOnHost, PassesOnAnException) {
  const auto fail = for_each([](int value) {
    if (value == 9999) throw std::logic_error("from the body");
  });
  test::expect_error<std::logic_error>([&] { iota(20000) | on(host) | fail; }, "from the body");
}

}  // namespace
