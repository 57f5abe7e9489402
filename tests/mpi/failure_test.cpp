// A failure on one rank throws on all, and the next pipeline works.
#include <cstdint>
#include <new>
#include <stdexcept>
#include <vector>

#include "mpi/ranks.hpp"

using namespace sluice;
using test::fails_on;

namespace {

class ShardFailure : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(shard(MPI_COMM_WORLD, part) | count(), 4 * test::ranks()); }

  [[nodiscard]] auto items() const { return shard(MPI_COMM_WORLD, part); }

  std::vector<int> part{0, 1, 2, 3};
  int last = test::ranks() - 1;
};

TEST_F(ShardFailure, OverflowKeepsWhatFitsAndSaysWhatWasNeeded) {
  std::vector<int> out(test::is_last_rank() ? 2 : 3);
  index_t length = 0;
  const auto store = [&] { items() | where(_1 > 0) | into(out, &length); };
  EXPECT_THAT(store, fails_on<capacity_error>(last, "3 items do not fit"));
  EXPECT_THAT(store,
              testing::Throws<capacity_error>(testing::Property(&capacity_error::needed, 3)));
  EXPECT_EQ(length, std::ssize(out));
  EXPECT_EQ(out[1], 2);
}

TEST_F(ShardFailure, BadIndexNamesTheLowestFailingRank) {
  const std::vector<int> table(4);
  for (int culprit = last; culprit >= 0; --culprit) {
    if (test::rank() == culprit) part[1] = 99;
    const auto bad = items() | gather(table);
    const auto matches = fails_on<index_error>(culprit, "99");
    EXPECT_THAT([&] { return bad | sum(); }, matches);
    EXPECT_THAT([&] { return bad | histogram(2, 0, 2); }, matches);
    EXPECT_THAT([&] { return bad | rebalance() | inclusive_scan() | sum(); }, matches);
  }
}

TEST_F(ShardFailure, MistakeThatOneRankSeesBeforeItStarts) {
  std::vector<int> out(test::is_last_rank() ? 3 : 4);
  EXPECT_THAT([&] { items() | rebalance() | into(out); }, fails_on<size_error>(last, "into"));
}

TEST_F(ShardFailure, HugeRequestRunsOutOfMemory) {
  const auto vast = shard(MPI_COMM_WORLD, iota(test::is_last_rank() ? index_t{1} << 56 : 1));
  EXPECT_THAT([&] { return vast | on(host) | to<std::vector>(); },
              fails_on<std::bad_alloc>(last, "out of memory"));
}

TEST_F(ShardFailure, UsersExceptionStaysOnItsRankAndTheOthersHearOfIt) {
  const auto visit = [&] {
    items() | for_each([fails = test::is_last_rank()](int /*item*/) {
      if (fails) throw std::domain_error("no good");
    });
  };
  if (test::is_last_rank()) {
    EXPECT_THROW(visit(), std::domain_error);
  } else {
    EXPECT_THAT(visit, fails_on<sluice_error>(last, "no good"));
  }
}

TEST_F(ShardFailure, LimitsApplyToTheWholeSequence) {
  const index_t total = index_t{4} * test::ranks();
  EXPECT_EQ(items() | at_most(total) | count(), total);
  EXPECT_THAT([&] { return items() | at_most(total - 1) | count(); },
              fails_on<capacity_error>(0, "at_most"));

  const auto many = shard(MPI_COMM_WORLD, iota(200 / test::ranks())) | on(host);
  std::int8_t narrow = 0;
  EXPECT_THAT([&] { return many | indices<std::int8_t>() | max(); },
              fails_on<size_error>(0, "127"));
  EXPECT_THAT([&] { many | count().into(&narrow); }, fails_on<size_error>(0, "127"));
}

TEST_F(ShardFailure, BadArguments) {
  EXPECT_THROW((void)shard(MPI_COMM_NULL, part), sluice_error);
  EXPECT_THAT([&] { return items() | collect(test::ranks()) | sum(); },
              fails_on<index_error>(0, "root"));
}

TEST_F(ShardFailure, RanksThatDisagree) {
  if (test::ranks() == 1) return;
  EXPECT_THAT([&] { return items() | collect(test::rank()) | sum(); },
              fails_on<size_error>(0, "the root is 0 on one rank and 1 on another"));
  EXPECT_THAT([&] { return items() | histogram(2 + test::rank(), 0, 2); },
              fails_on<size_error>(0, "bins"));

  const index_t cols = test::is_last_rank() ? 4 : 2;
  const auto ragged = shard(MPI_COMM_WORLD, matrix(part, 4 / cols, cols));
  EXPECT_THAT([&] { return ragged | coordinates() | count(); }, fails_on<size_error>(0, "shape"));

  const auto differ = [&] { return test::rank() == 0 ? items() | count() : items() | any(); };
  EXPECT_THAT(differ, testing::ThrowsMessage<sluice_error>(testing::HasSubstr("different")));
}

}  // namespace
