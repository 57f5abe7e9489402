#include <algorithm>
#include <cuda/std/atomic>

#include "support/fixtures.hpp"

namespace {

using namespace sluice;

/// Gives three times an index, and counts the calls for each.
struct counted_triple {
  int* calls;

  SLUICE_FN int operator()(index_t i) const {
    cuda::std::atomic_ref<int>(calls[i]).fetch_add(1);
    return 3 * static_cast<int>(i);
  }
};

class Cache : public test::on_device {
 protected:
  /// `ending` on the cached items must give `expected`, and call the transform once an item.
  template <class Before, class After>
  static void expect_once(index_t n, const Before& before, const After& after,
                          const std::vector<int>& expected) {
    thrust::device_vector<int> calls(n);
    const auto items =
        iota(n) | transform(counted_triple{calls.data().get()}) | before | cache() | after;
    buffer<int> out(n);
    test::for_each_route([&](const test::route& way) {
      repeat(0, n) | into(calls);
      sluice::sync(nullptr);
      test::run(way, items, into(out));
      EXPECT_EQ(test::items_of(out), expected);
      EXPECT_EQ(test::items_of(calls), std::vector<int>(n, 1));
    });
    test::expect_returned(items, expected);
  }
};

TEST_F(Cache, RunsEarlierCallablesOnceAndKeepsOrigins) {
  for (const index_t n : {0, 1, 2, 1000, 70'001}) {
    SCOPED_TRACE(n);
    std::vector<int> sums;
    std::vector<int> backwards;
    std::vector<int> even_backwards;
    for (int i = 0; i < n; ++i) {
      if (i + 1 < n) sums.push_back((6 * i) + 3);
      backwards.push_back(static_cast<int>(n) - 1 - i);
      if (backwards.back() % 2 == 0) even_backwards.push_back(backwards.back());
    }
    const auto all = cast<int>();
    const auto even = where(_1 % 2 == 0);
    expect_once(n, all, pairwise() | transform(_1 + _2), sums);
    expect_once(n, all, sort(_1 > _2) | indices<int>(), backwards);
    expect_once(n, even, reverse() | indices<int>(), even_backwards);
    expect_once(n, even, reverse() | transform(_1 / 3), even_backwards);
  }
}

TEST_F(Cache, TakesALengthOnTheDeviceAndOriginsThatAreNotPositions) {
  const buffer<int> counts = test::buffer_of<int>({2, 0, 3});
  test::expect_items(counts | nonzero() | cache() | indices<int>(), std::vector{0, 2});
  const auto expanded = counts | expand(_1, _2);
  test::expect_items(expanded | at_most(9) | cache() | indices<int>(), std::vector{0, 0, 2, 2, 2});
  test::expect_returned(expanded | nonzero() | cache(), std::vector<index_t>{1, 1, 2});
  buffer<index_t> out(9);
  test::expect_error<size_error>([&] { expanded | cache() | into(out); }, "cache: ");
}

TEST_F(Cache, KeepsTheCheckOfOrigins) {
  buffer<std::int8_t> out(300);
  test::expect_error<size_error>([&] { iota(300) | indices() | cache() | into(out); }, "299");
}

}  // namespace
