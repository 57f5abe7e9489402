// any, all, first and take stop early, and give what a whole pass would.
#include <atomic>
#include <vector>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;

/// Keeps the positions from `start` on, and counts its calls.
struct counts_from {
  index_t start;
  std::atomic<index_t>* calls;

  bool operator()(index_t position) const {
    ++*calls;
    return position >= start;
  }
};

using EarlyStop = test::on_device;

/// Keeps every third position from `start` on, and notes whether it saw `watched`.
struct thirds_from {
  index_t start;
  index_t watched;
  int* seen;

  SLUICE_FN bool operator()(index_t position) const {
    if (position == watched) *seen = 1;
    return position >= start && (position - start) % 3 == 0;
  }
};

TEST_F(EarlyStop, HeavyInputsAreNotReadToTheEnd) {
  constexpr index_t n = index_t{1} << 30;
  thrust::device_vector<int> seen(1);
  const auto kept = iota(n) | where(thirds_from{5, n - 1, seen.data().get()});
  context ctx;
  EXPECT_TRUE(kept | on(ctx) | any());
  EXPECT_FALSE(kept | on(ctx) | transform(_1 < 0) | all());
  EXPECT_EQ(kept | on(ctx) | first(-1), 5);
  EXPECT_EQ(kept | on(ctx) | take(2) | to<std::vector>(), (std::vector<index_t>{5, 8}));
  const scalar<int> two(2);
  EXPECT_EQ(kept | on(ctx) | take(two) | to<std::vector>(), (std::vector<index_t>{5, 8}));
  EXPECT_EQ(seen[0], 0);
}

TEST_F(EarlyStop, TakeOfAScalarStopsWithNoWait) {
  constexpr index_t n = index_t{1} << 22;
  thrust::device_vector<int> seen(1);
  const scalar<int> two(2);
  buffer<index_t> out(2);
  context ctx;
  iota(n) | on(ctx) | where(thirds_from{5, n - 1, seen.data().get()}) | take(two) | into(out);
  EXPECT_EQ(test::download(out.data(), out.size()), (std::vector<index_t>{5, 8}));
  EXPECT_EQ(seen[0], 0);
}

TEST_F(EarlyStop, FindsTheEarliestMatchesInAnyStripeOrChunk) {
  const index_t n = test::light() ? 40'000 : 40'000'000;
  const scalar<int> four(4);
  for (const index_t start : {index_t{0}, index_t{1020}, index_t{16'383}, (index_t{1} << 20) - 4,
                              (index_t{1} << 24) - 1, n / 2, n - 4, n}) {
    SCOPED_TRACE(start);
    std::vector<index_t> expected;
    for (index_t i = start; i < n && i < start + 12; i += 3) expected.push_back(i);
    const auto kept = iota(n) | where(thirds_from{start, -1, nullptr});
    test::expect_value(kept, first(-1), start < n ? start : -1);
    test::expect_items(kept | take(4), expected);
    test::expect_items(kept | take(four), expected);
  }
}

TEST_F(EarlyStop, TakeJoinsChunksOfBytesThatAreNotAligned) {
  const auto values = test::patterned_items<std::uint8_t>(test::pattern::sparse, 40'000);
  const thrust::device_vector<std::uint8_t> bytes(values);
  std::vector<index_t> expected;
  for (index_t i = 3; i < std::ssize(values); ++i) {
    if (values[i] > test::match_limit) expected.push_back(i - 3);
  }
  expected.resize(std::min<std::size_t>(expected.size(), 1000));
  const auto part = device_span(bytes.data().get() + 3, std::ssize(values) - 3);
  test::expect_stored(part | where(_1 > test::match_limit) | take(1000) | indices(), expected);
}

TEST(EarlyStopOnHost, LooksAtLittleOfALongInput) {
  constexpr index_t n = index_t{1} << 24;
  std::atomic<index_t> calls = 0;
  const auto kept = iota(n) | on(host) | where(counts_from{5, &calls});
  const auto expect_few_calls = [&] { EXPECT_LT(calls.exchange(0), n / 16); };

  EXPECT_TRUE(kept | any());
  expect_few_calls();
  EXPECT_FALSE(kept | transform(_1 < 0) | all());
  expect_few_calls();
  EXPECT_EQ(kept | first(-1), 5);
  expect_few_calls();
  EXPECT_EQ(kept | take(2) | to<std::vector>(), (std::vector<index_t>{5, 6}));
  expect_few_calls();
  std::vector<index_t> out(2);
  index_t length = 0;
  kept | take(2) | into(out, &length);
  EXPECT_EQ(out, (std::vector<index_t>{5, 6}));
  expect_few_calls();
}

TEST(EarlyStopOnHost, FindsTheEarliestMatchWhereverItIs) {
  constexpr index_t tile = detail::cpu::tile_items;
  constexpr index_t n = (8 * tile) + 9;
  for (const index_t start :
       {index_t{0}, index_t{2047}, index_t{2048}, tile - 1, tile, (3 * tile) - 2, n - 2, n}) {
    SCOPED_TRACE(start);
    const auto kept = iota(n) | on(host) | where(_1 >= start);
    EXPECT_EQ(kept | first(-1), start < n ? start : -1);
    EXPECT_EQ(iota(n) | on(host) | transform(_1 == start) | any(), start < n);
    EXPECT_EQ(iota(n) | on(host) | transform(_1 != start) | all(), start == n);

    std::vector<index_t> expected;
    for (index_t i = start; i < n && i < start + 4; ++i) expected.push_back(i);
    EXPECT_EQ(kept | take(4) | to<std::vector>(), expected);
    std::vector<index_t> out(4);
    index_t length = -1;
    kept | take(4) | into(out, &length);
    out.resize(length);
    EXPECT_EQ(out, expected);
  }
}

TEST(EarlyStopOnHost, TakeGoesOnIntoTheNextRound) {
  constexpr index_t round = detail::cpu::round_tiles * detail::cpu::tile_items;
  std::vector<index_t> out(3);
  index_t length = -1;
  iota(2 * round) | on(host) | where(_1 >= round - 1) | take(3) | into(out, &length);
  EXPECT_EQ(length, 3);
  EXPECT_EQ(out, (std::vector<index_t>{round - 1, round, round + 1}));
}

TEST(EarlyStopOnHost, AtMostStillSeesEveryItem) {
  constexpr index_t n = 200'000;
  std::atomic<index_t> calls = 0;
  const auto kept = iota(n) | on(host) | where(counts_from{0, &calls});
  test::expect_error<capacity_error>([&] { (void)(kept | at_most(3) | count()); }, "200000");
  EXPECT_EQ(calls, n);
}

}  // namespace
