// Items that a GPU moves 16 bytes at a time, in arrays that are aligned for that and that are not.
#include <algorithm>
#include <cuda/std/array>
#include <numeric>

#include "support/data.hpp"
#include "support/expect.hpp"
#include "support/fixtures.hpp"

namespace {

using namespace sluice;
using VectorAccess = test::on_device;

/// Only a long input gives a warp a span with room for vectors.
template <std::integral T>
void expect_reductions(index_t n) {
  const auto values = test::random_items<T>(n, -100, 100);
  const thrust::device_vector<T> storage(values);
  for (const index_t skipped : {0, 1}) {
    const device_span items(storage.data() + skipped, n - skipped);
    const std::ranges::subrange used(values.begin() + skipped, values.end());
    test::expect_value(items, sum(), std::accumulate(used.begin(), used.end(), std::int64_t{0}));
    test::expect_value(items, argmax(-1), index_t{std::ranges::max_element(used) - used.begin()});
    std::vector<index_t> counts(4);
    for (const T value : used) {
      if (value >= -50 && value < 50) ++counts[(value + 50) / 25];
    }
    EXPECT_EQ(items | histogram(4, -50, 50), counts);
    EXPECT_EQ(items | histogram(4, -50.5, 49.5), counts);
  }
}

TEST_F(VectorAccess, HeavyReductionsOfNarrowItemsSeeEachOnce) {
  expect_reductions<std::int8_t>(40'000'003);
  expect_reductions<std::int16_t>(20'000'003);
}

TEST_F(VectorAccess, RecordsMoveWholeAtAnyAlignment) {
  using record = cuda::std::array<int, 8>;
  constexpr int records = 1001;
  constexpr int ints = records * 8;
  std::vector<int> values(ints + 4);
  std::iota(values.begin(), values.end(), 0);
  thrust::device_vector<int> in(values);
  const auto records_in = [](thrust::device_vector<int>& storage, int first) {
    return device_span(reinterpret_cast<record*>(storage.data().get() + first), records);
  };
  for (const auto& [from, to] : {std::pair{0, 0}, {1, 0}, {4, 3}}) {
    std::vector<int> expected(ints + 4);
    for (int i = 0; i < ints; ++i)
      expected[to + i] = from + ((records - 1 - (i / 8)) * 8) + (i % 8);
    test::for_each_route([&, source = from, target = to](const test::route& way) {
      thrust::device_vector<int> out(ints + 4);
      test::run(way, records_in(in, source) | reverse(), into(records_in(out, target)));
      EXPECT_TRUE(test::same_items(test::items_of(out), expected));
    });
  }
}

}  // namespace
