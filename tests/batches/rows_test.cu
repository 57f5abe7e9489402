// Sorts and top_k of rows and segments, at every edge between their routes.
#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

#include "support/data.hpp"
#include "support/fixtures.hpp"

namespace {

using namespace sluice;
using RowOrder = test::on_device;

enum class row_keys : std::uint8_t {
  any,
  equal,
  greatest,
  falling,
  few,
  close_but_for_one,
  close_in_pairs
};
constexpr std::array all_row_keys{row_keys::any,           row_keys::equal,
                                  row_keys::greatest,      row_keys::falling,
                                  row_keys::few,           row_keys::close_but_for_one,
                                  row_keys::close_in_pairs};

/// The last two tie in their leading bits: all through a row, or with a neighbour or two.
template <class T>
std::vector<T> keys_for_rows(row_keys kind, index_t n, index_t width) {
  std::mt19937_64 random(n);
  std::vector<T> keys(n);
  constexpr T most = std::numeric_limits<T>::max();
  for (index_t i = 0; i < n; ++i) {
    const std::uint64_t bits = random();
    const std::uint64_t spaced = (bits % width) * (most / width);
    switch (kind) {
      case row_keys::any:
        keys[i] = static_cast<T>(bits);
        break;
      case row_keys::equal:
        keys[i] = 7;
        break;
      case row_keys::greatest:
        keys[i] = bits % 50 == 0 ? std::numeric_limits<T>::min() : most;
        break;
      case row_keys::falling:
        keys[i] = static_cast<T>(n - i);
        break;
      case row_keys::few:
        keys[i] = static_cast<T>((bits % 5) * (most / 5));
        break;
      case row_keys::close_but_for_one:
        keys[i] = i % 999 == 0 ? most : static_cast<T>(bits % 100);
        break;
      case row_keys::close_in_pairs:
        keys[i] = static_cast<T>(spaced + ((bits >> 40) % 2));
        break;
    }
  }
  return keys;
}

/// The positions of the first k of each row, under `before`.
template <class T, class Before>
std::vector<int> first_of_rows(const std::vector<T>& keys, index_t width, index_t k,
                               Before before) {
  std::vector<int> all;
  std::vector<int> row(width);
  for (index_t first = 0; first < std::ssize(keys); first += width) {
    std::iota(row.begin(), row.end(), first);
    std::ranges::stable_sort(row, before, [&](int at) { return keys[at]; });
    all.insert(all.end(), row.begin(), row.begin() + std::min(k, width));
  }
  return all;
}

template <class T>
void expect_rows_in_order(index_t height, index_t width, const std::vector<index_t>& ks) {
  for (const row_keys kind : all_row_keys) {
    SCOPED_TRACE(testing::Message()
                 << height << " by " << width << ", keys " << static_cast<int>(kind));
    const auto keys = keys_for_rows<T>(kind, height * width, width);
    const thrust::device_vector<T> stored(keys);
    const auto all = rows(matrix(stored, height, width));
    if (ks.empty()) {
      test::expect_stored(all | each(sort()) | indices<int>(),
                          first_of_rows(keys, width, width, std::less<>{}));
    }
    for (const index_t k : ks) {
      SCOPED_TRACE(k);
      test::expect_stored(all | each(bottom_k(k)) | indices<int>(),
                          first_of_rows(keys, width, k, std::less<>{}));
    }
    if (test::light()) return;
  }
}

TEST_F(RowOrder, SortsEveryWidth) {
  for (const index_t width : {1, 2, 3, 15, 16, 17, 32, 33, 100, 512, 513, 1025, 4095, 4096, 4097}) {
    expect_rows_in_order<int>((9000 / width) + 1, width, {});
  }
  for (const index_t width : {5, 256, 3000, 5000}) {
    expect_rows_in_order<std::uint8_t>(3, width, {});
    expect_rows_in_order<std::int64_t>(3, width, {});
  }
}

TEST_F(RowOrder, SortsLongRowsHeavy) {
  for (const index_t width : {8192, 8193, 1 << 18, (1 << 18) + 1}) {
    expect_rows_in_order<int>(2, width, {});
  }
}

template <class T>
void expect_segments_in_order(const std::vector<int>& sizes) {
  std::vector<int> offsets{0};
  std::partial_sum(sizes.begin(), sizes.end(), std::back_inserter(offsets));
  const auto edges = test::device_ints(offsets);
  for (const row_keys kind : all_row_keys) {
    SCOPED_TRACE(testing::Message() << "keys " << static_cast<int>(kind));
    const auto keys = keys_for_rows<T>(kind, offsets.back(), 500);
    std::vector<int> expected(keys.size());
    std::iota(expected.begin(), expected.end(), 0);
    for (std::size_t g = 0; g < sizes.size(); ++g) {
      std::stable_sort(expected.begin() + offsets[g], expected.begin() + offsets[g + 1],
                       [&](int a, int b) { return keys[a] < keys[b]; });
    }
    const thrust::device_vector<T> stored(keys);
    test::expect_stored(segments(stored, edges) | each(sort()) | indices<int>(), expected);
    if (test::light()) return;
  }
}

TEST_F(RowOrder, SortsSegmentsOfEverySizeClass) {
  std::vector<int> sizes(40, 32);     // they fill a warp's memory
  sizes.insert(sizes.end(), 70, 33);  // and these more than a block's
  sizes.insert(sizes.end(),
               {0, 1, 31, 64, 65, 2048, 2049, 4096, 4097, 0, 6145, 8192, 8193, 2, 16'385});
  expect_segments_in_order<int>(sizes);
  expect_segments_in_order<std::int64_t>(sizes);
  expect_segments_in_order<int>({33});
}

TEST_F(RowOrder, FindsTheFirstKAtEveryShareOfTheWidth) {
  expect_rows_in_order<int>(70, 15, {0, 1, 15, 16});
  expect_rows_in_order<int>(301, 20, {1, 2});
  expect_rows_in_order<int>(41, 257, {1, 8, 32, 33});
  expect_rows_in_order<int>(5, 1024, {32, 33});
  expect_rows_in_order<int>(5, 1025, {1, 32});
  expect_rows_in_order<int>(3, 4097, {32, 256, 257});
  expect_rows_in_order<int>(2, 70'001, {1, 50, 1024, 1025});
  expect_rows_in_order<std::int64_t>(3, 1001, {5, 40});
}

TEST_F(RowOrder, TakesANumberOfRowsFromTheDevice) {
  const auto keys = keys_for_rows<int>(row_keys::any, 50 * 301, 301);
  const auto stored = test::device_ints(keys);
  const scalar<int> used(17);
  const auto some = rows(matrix(stored, 50, 301)) | take(used);
  const std::vector<int> front(keys.begin(), keys.begin() + (17 * 301));
  test::expect_items(some | each(top_k(3)) | indices<int>(),
                     first_of_rows(front, 301, 3, std::greater<>{}));
  test::expect_items(some | each(sort(_1 > _2) | take(200)) | indices<int>(),
                     first_of_rows(front, 301, 200, std::greater<>{}));
}

}  // namespace
