// Shards of host data, against the same pipeline on the whole sequence in one process.
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "mpi/ranks.hpp"

using namespace sluice;

namespace {

using ints = std::vector<int>;

template <class Stages>
void expect_same_items(const Stages& stages) {
  test::for_each_layout([&](const ints& whole, const ints& part) {
    EXPECT_EQ(test::joined(shard(MPI_COMM_WORLD, part) | stages | to<std::vector>()),
              whole | stages | to<std::vector>());
  });
}

template <class Ended>
void expect_same_value(const Ended& ended) {
  test::for_each_layout([&](const ints& whole, const ints& part) {
    EXPECT_EQ(shard(MPI_COMM_WORLD, part) | ended, whole | ended);
  });
}

const auto positive = where(_1 > 0);

// x -> ax + b. Composing these is associative, and not commutative.
struct line {
  std::uint64_t a, b;

  bool operator==(const line&) const = default;
};

line then(const line& f, const line& g) { return {f.a * g.a, (f.b * g.a) + g.b}; }

TEST(HostShard, PerItemStagesSeeGlobalOrigins) {
  expect_same_items(positive | transform(_1 * 2) | with_indices());
  const auto mask = test::numbers(30'000);
  expect_same_items(where_mask(mask | transform(_1 > 20)) | nonzero() | indices());
  expect_same_items(expand([](int x) { return x & 3; }, [](int x, index_t i) { return x + i; }) |
                    enumerate() | with_indices());
}

TEST(HostShard, PositionalStagesSpanTheRanks) {
  for (const index_t n : {0, 1, 35, 150, 12'000, 1'000'000}) {
    expect_same_items(drop(n) | take(n + 2) | with_indices());
    expect_same_items(positive | take(2 * n) | drop(n) | enumerate());
  }
  expect_same_items(pairwise() | with_indices());
  expect_same_items(where(_1 == 50) | pairwise());
}

TEST(HostShard, ScansSpanTheRanks) {
  expect_same_items(positive | inclusive_scan() | with_indices());
  expect_same_items(exclusive_scan(1000));
  expect_same_items(positive | offsets() | with_indices());

  const auto lines = transform([](int x) { return line{(2U * x) + 1, 7U * x}; });
  const auto compose = [](const line& f, const line& g) { return then(f, g); };
  expect_same_items(lines | inclusive_scan(compose));
  expect_same_items(lines | exclusive_scan(line{3, 5}, compose));
}

TEST(HostShard, TopKEndsOnRankZeroAndTiesGoToTheEarliest) {
  for (const index_t k : {0, 5, 300, 100'000}) expect_same_items(top_k(k) | with_indices());
  const auto part = test::numbers(10);
  const ints best = shard(MPI_COMM_WORLD, part) | top_k(3, -_1);
  EXPECT_EQ(best.size(), test::rank() == 0 ? 3U : 0U);
}

TEST(HostShard, ReductionsGiveEveryRankTheValue) {
  expect_same_value(count());
  expect_same_value(positive | count());
  expect_same_value(sum());
  expect_same_value(reduce(1000, [](int a, int b) { return a ^ b; }));
  expect_same_value(transform(_1 == 50) | any());
  expect_same_value(all());
  expect_same_value(min());
  expect_same_value(cast<double>() | max(-99.0));
  expect_same_value(argmax());
  expect_same_value(positive | argmin(-1));
  expect_same_value(first());
  expect_same_value(where(_1 > 45) | indices() | first());
  expect_same_value(enumerate() | max());
  expect_same_value(histogram(7, -40, 45));
}

TEST(HostShard, NanWinsOnlyWhenNothingElseIsLeft) {
  std::vector<float> part(3, std::numeric_limits<float>::quiet_NaN());
  const auto items = shard(MPI_COMM_WORLD, part);
  EXPECT_EQ(items | argmax(), 0);
  if (test::is_last_rank()) part[2] = -1;
  EXPECT_EQ(items | argmax(), (3 * test::ranks()) - 1);
}

TEST(HostShard, FloatSumsHaveTheSameBitsOnEveryRank) {
  const std::vector<float> part(1000, std::pow(0.1F, static_cast<float>(test::rank())));
  const float total = shard(MPI_COMM_WORLD, part) | sum();
  EXPECT_THAT(test::joined(std::vector{total}), testing::Each(total));
  EXPECT_NEAR(total, 1000 * (1 - std::pow(0.1, test::ranks())) / 0.9, 0.01);
}

TEST(HostShard, RebalanceEvensOutAndCollectGathers) {
  test::for_each_layout([](const ints& whole, const ints& part) {
    const auto items = shard(MPI_COMM_WORLD, part);
    const ints even = items | rebalance();
    EXPECT_EQ(test::joined(even), whole);
    EXPECT_EQ(std::ssize(even),
              (std::ssize(whole) + test::ranks() - 1 - test::rank()) / test::ranks());

    const auto kept = items | positive | rebalance() | with_indices() | to<std::vector>();
    EXPECT_EQ(test::joined(kept), whole | positive | with_indices() | to<std::vector>());

    for (int root = 0; root < test::ranks(); ++root) {
      EXPECT_EQ(ints(items | collect(root) | to<std::vector>()),
                test::rank() == root ? whole : ints{});
    }
  });
}

TEST(HostShard, WritesThisRanksPartEvenInPlace) {
  test::for_each_layout([](const ints& whole, ints part) {
    index_t length = 0;
    shard(MPI_COMM_WORLD, part) | positive | drop(1) | into(part, &length);
    part.resize(length);
    EXPECT_EQ(test::joined(part), whole | positive | drop(1) | to<std::vector>());
  });
}

TEST(HostShard, MatricesStackByRows) {
  const ints part(6 * static_cast<std::size_t>(test::rank() + 1));
  const index_t rows = index_t{test::ranks()} * (test::ranks() + 1);
  EXPECT_EQ(shard(MPI_COMM_WORLD, matrix(part, std::ssize(part) / 3, 3)) | coordinates() | max(),
            cuda::std::tuple(rows - 1, index_t{2}));
}

TEST(HostShard, FollowsAContainerThatIsResized) {
  ints part(2);
  const auto origins = shard(MPI_COMM_WORLD, part) | indices();
  EXPECT_EQ(origins | max(), (2 * test::ranks()) - 1);
  part.resize(5);
  EXPECT_EQ(origins | max(), (5 * test::ranks()) - 1);
}

TEST(HostShard, OriginsPassTwoToThe32) {
  constexpr index_t n = (index_t{1} << 32) + 5;
  const index_t total = n * test::ranks();
  const auto items = shard(MPI_COMM_WORLD, iota(n)) | on(host);
  EXPECT_EQ(items | count(), total);
  EXPECT_EQ(test::joined(items | indices() | drop(total - 2) | to<std::vector>()),
            (std::vector{total - 2, total - 1}));
}

TEST(HostShard, UsesItsOwnCommunicatorWhichOutlivesTheUsers) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, test::rank() % 2, 0, &half);
  int members = 0;
  MPI_Comm_size(half, &members);
  int caught = 0;
  MPI_Request anything = MPI_REQUEST_NULL;
  MPI_Irecv(&caught, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &anything);

  const auto items = shard(half, ints{7});
  EXPECT_EQ(items | collect(0) | sum(), 7 * members);

  int arrived = 0;
  MPI_Test(&anything, &arrived, MPI_STATUS_IGNORE);
  EXPECT_EQ(arrived, 0);
  MPI_Cancel(&anything);
  MPI_Wait(&anything, MPI_STATUS_IGNORE);
  MPI_Comm_free(&half);
  EXPECT_EQ(items | count(), members);
}

TEST(HostShard, ExplainNeedsNoOtherRank) {
  const auto items = shard(MPI_COMM_WORLD, ints{1, 2});
  if (test::rank() != 0) return;
  EXPECT_THAT(items | rebalance() | explain(), testing::HasSubstr("MPI_Isend"));
}

TEST(HostShard, HugeMessage) {
  const index_t n = test::is_last_rank() ? (index_t{1} << 31) + 4099 : 0;
  const auto bytes = shard(MPI_COMM_WORLD, iota(n)) | on(host) |
                     transform([](index_t i) { return static_cast<std::uint8_t>(i ^ (i >> 29)); });
  const auto misplaced = where([](index_t i, std::uint8_t byte) {
    return byte != static_cast<std::uint8_t>(i ^ (i >> 29));
  });
  const auto wrong = bytes | collect(0) | enumerate() | misplaced | count();
  EXPECT_EQ(wrong, 0);
}

}  // namespace
