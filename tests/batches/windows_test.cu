#include <gtest/gtest.h>

#include <atomic>
#include <numeric>
#include <sluice/sluice.hpp>
#include <vector>

#include "batches/members.hpp"
#include "support/device.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using cuda::std::tuple;
using test::members;
using Windows = test::on_device;
using ChunkBy = test::on_device;

template <class Check>
void for_each_window_size(const Check& check) {
  for (const auto& [n, size] :
       {std::pair(0, 1), {4, 5}, {5, 5}, {100, 1}, {999, 2}, {9001, 7}, {4096, 64}, {5000, 4097}}) {
    SCOPED_TRACE(testing::Message() << n << " items, windows of " << size);
    const auto values = test::random_items<int>(n, 0, 99);
    const auto items = test::buffer_of(values);
    check(windows(items, size), test::windows_of(values, size));
  }
}

TEST_F(Windows, SumsAndFindsTheEarliestLargest) {
  for_each_window_size([](const auto& source, const auto& groups) {
    test::expect_items(source | each(reduce_all(sum(), argmax())),
                       test::results_of(groups, [](const members& group) {
                         index_t total = 0;
                         for (const auto& member : group) total += test::value_of(member);
                         return tuple(total, cuda::std::get<0>(*std::ranges::max_element(
                                                 group, {}, test::value_of)));
                       }));
  });
}

TEST_F(Windows, AreSummedAtEveryEdgeOfAChunkOrATile) {
  const auto values = test::random_items<int>(20'000, 0, 99);
  std::vector<index_t> sums{0};
  for (const int value : values) sums.push_back(sums.back() + value);
  const auto items = test::buffer_of(values);
  for (const int size : {3, 4, 15, 16, 17, 32, 257, 258, 961, 4096, 4097, 4353, 12'321, 19'999}) {
    SCOPED_TRACE(size);
    std::vector<index_t> expected;
    for (int end = size; end < std::ssize(sums); ++end)
      expected.push_back(sums[end] - sums[end - size]);
    test::expect_stored(windows(items, size) | each(sum()), expected);
  }
}

TEST_F(Windows, FallsBackWhereAFilterLeavesNothing) {
  for_each_window_size([](const auto& source, const auto& groups) {
    test::expect_stored(source | each(where(_1 >= 90) | first(-1)),
                        test::results_of(groups, [](const members& group) {
                          const members kept = test::from(group, 90);
                          return kept.empty() ? -1 : test::value_of(kept.front());
                        }));
  });
}

TEST_F(Windows, TakeChains) {
  const auto values = test::random_items<int>(3000, 0, 99);
  const auto items = test::buffer_of(values);
  const auto groups = test::windows_of(values, 5);
  test::expect_items(windows(items, 5) | each(quantile(0.5)),
                     test::results_of(groups, [](const members& group) {
                       return test::value_of(test::sorted(group)[2]);
                     }));
  test::expect_stored(
      windows(items, 5) | each(drop(3)) | with_indices(),
      test::flattened(groups, [](const members& group) { return test::sliced(group, 3, 2); }));
}

TEST(WindowsOnHost, FitAPlainRangeAndTakeAUsersOp) {
  const std::vector<int> items{1, 2, 3, 4, 5};
  std::vector<int> out(3);
  windows(items, 3) | each(reduce(10, [](int a, int b) { return a * b; })) | into(out);
  EXPECT_EQ(out, (std::vector{60, 240, 600}));
  windows(items, 3) | each(with_group() | transform(_1 * _2) | sum<int>()) | into(out);
  EXPECT_EQ(out, (std::vector{0, 9, 24}));
  EXPECT_EQ(windows(items, 2) | each(mean()) | to<std::vector>(),
            (std::vector{1.5, 2.5, 3.5, 4.5}));
}

TEST(WindowsOnHost, RunAReductionsPredicateOnceForEachItemThatIsInOne) {
  std::vector<int> calls(10);
  const auto counted_call = [&](index_t i) { return ++calls[i] > 0; };
  EXPECT_EQ(windows(iota(10), 4) | on(host) | take(3) | each(where(counted_call) | count()) |
                to<std::vector>(),
            (std::vector<index_t>{4, 4, 4}));
  EXPECT_EQ(calls, (std::vector{1, 1, 1, 1, 1, 1, 0, 0, 0, 0}));
}

TEST(WindowsOnHost, RefuseASizeUnderOne) {
  test::expect_error<size_error>([] { (void)windows(iota(5), 0); },
                                 "windows: the size 0 is under 1");
}

TEST_F(ChunkBy, GroupsRisingStretches) {
  for (const int n : {0, 1, 2, 20'000}) {
    const auto values = test::random_items<int>(n, 0, 99);
    std::vector<int> offsets{0};
    for (int i = 1; i <= n; ++i) {
      if (i == n || values[i - 1] >= values[i]) offsets.push_back(i);
    }
    const auto groups = test::segments_of(values, offsets);
    const auto items = test::buffer_of(values);
    test::expect_items(chunk_by(items, _1 < _2) | each(reduce_all(count(), max())),
                       test::results_of(groups, [](const members& group) {
                         return tuple(index_t{std::ssize(group)}, test::value_of(group.back()));
                       }));
    test::expect_stored(
        chunk_by(items, _1 < _2) | each(drop(1)) | with_indices(),
        test::flattened(groups, [&](const members& group) { return test::sliced(group, 1, n); }));
  }
}

TEST(ChunkByOnHost, TakeLeavesTheLastChunkAsItWas) {
  const std::vector<int> items{1, 1, 2, 2, 2, 3};
  EXPECT_EQ(chunk_by(items, _1 == _2) | count(), 3);
  EXPECT_EQ(chunk_by(items, _1 == _2) | take(2) | each(sum<int>()) | to<std::vector>(),
            (std::vector{2, 6}));
  EXPECT_EQ(chunk_by(items, _1 == _2) | take(2) | each(inclusive_scan(_1 + _2)) | to<std::vector>(),
            (std::vector{1, 2, 2, 4, 6}));
}

}  // namespace
