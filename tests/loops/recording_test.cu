#include <array>
#include <cstdint>
#include <cuda/std/tuple>
#include <functional>
#include <numeric>
#include <optional>
#include <random>
#include <stdexcept>

#include "support/data.hpp"
#include "support/fixtures.hpp"

namespace {

using namespace sluice;

class Recording : public test::on_device {
 protected:
  /// A recording that adds one to `rounds`.
  static recording counter(context& ctx, scalar<int>& rounds) {
    return ctx.record([&] { rounds | on(ctx) | transform(_1 + 1) | into(rounds); });
  }
};

TEST_F(Recording, RunsNothingUntilAsked) {
  context ctx;
  scalar<int> rounds;
  int calls = 0;
  auto work = ctx.record([&] {
    ++calls;
    rounds | on(ctx) | transform(_1 + 1) | into(rounds);
  });
  EXPECT_EQ(rounds.get(ctx), 0);
  work.run();
  EXPECT_EQ(rounds.get(), 1);
  work.run(5);
  work.run(0);
  EXPECT_EQ(rounds.get(), 6);
  EXPECT_EQ(calls, 1);
}

TEST_F(Recording, FreezesHostValuesAndSeesScalars) {
  context ctx;
  int frozen = 10;
  scalar<int> live(1);
  scalar<index_t> total;
  auto work =
      ctx.record([&] { iota(frozen) | on(ctx) | transform(_1 * live) | sum().into(total); });
  frozen = 1000;
  live.set(2);
  work.run();
  EXPECT_EQ(total.get(), 90);
}

struct workload {
  static constexpr int n = 600;

  thrust::device_vector<int> items = test::device_ints(std::vector<int>(n));
  scalar<int> limit;
  scalar<int> k;
  buffer<int> kept{n};
  buffer<index_t> best{n};
  buffer<cuda::std::tuple<int, index_t, int>> groups{n};
  buffer<index_t> matches{n};
  buffer<int> row_tops{n};
  scalar<int> middle;

  // Each pipeline needs another amount of scratch.
  void launch(context& ctx) {
    items | on(ctx) | where(_1 > limit) | into(kept);
    kept | on(ctx) | sort(_1 > _2) | take(k) | indices() | into(best);
    kept | on(ctx) | group_by(_1 % 7, count(), max()) | into(groups);
    items | on(ctx) | where_in(kept | transform(_1 / 2)) | indices() | into(matches);
    rows(matrix(items, 20, 30)) | on(ctx) | each(top_k(3)) | into(row_tops);
    kept | on(ctx) | quantile(0.5, -1).into(middle);
  }
};

TEST_F(Recording, AThousandRunsMatchDirectOnes) {
  context ctx;
  context other;
  workload recorded;
  workload direct;
  // The tuples have padding, which initcheck would report when they are downloaded.
  for (workload* each : {&recorded, &direct})
    test::poison(each->groups.data(), each->groups.capacity());
  auto work = ctx.record([&] { recorded.launch(ctx); });
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed): repeatable on purpose
  std::vector<int> items(workload::n);
  for (int round = 0; round < (test::light() ? 5 : 1000); ++round) {
    for (int& item : items) item = static_cast<int>(random() % 1000);
    const auto limit = static_cast<int>(random() % 1100);
    const auto k = static_cast<int>(random() % 50);
    for (workload* each : {&recorded, &direct}) {
      thrust::copy(items.begin(), items.end(), each->items.begin());
      each->limit.set(limit);
      each->k.set(k);
    }
    work.run();
    direct.launch(other);
    ASSERT_EQ(recorded.kept.size(), std::ranges::count_if(items, _1 > limit));
    ASSERT_EQ(test::items_of(recorded.kept), test::items_of(direct.kept));
    ASSERT_EQ(test::items_of(recorded.best), test::items_of(direct.best));
    ASSERT_TRUE(test::items_of(recorded.groups) == test::items_of(direct.groups));
    ASSERT_EQ(test::items_of(recorded.matches), test::items_of(direct.matches));
    ASSERT_EQ(test::items_of(recorded.row_tops), test::items_of(direct.row_tops));
    ASSERT_EQ(recorded.middle.get(), direct.middle.get());
  }
}

TEST_F(Recording, KeepsItsScratchWhenTheContextOutgrowsIt) {
  test::ledger blocks;
  blocks.poisons = false;
  {
    context ctx(test::tracking_allocator{&blocks});
    const auto items = test::device_ints({3, 1, 2});
    buffer<index_t> order(3);
    auto work = ctx.record([&] { items | on(ctx) | sort() | indices() | into(order); });
    EXPECT_EQ(iota(100'000) | on(ctx) | sort(_1 > _2) | first(index_t{0}), 99'999);
    blocks.spoil();
    work.run();
    EXPECT_THAT(test::items_of(order), testing::ElementsAre(1, 2, 0));
  }
  EXPECT_TRUE(blocks.live.empty());
}

TEST_F(Recording, RunWhileAScalarIsNotZero) {
  context ctx;
  scalar<int> left(7);
  scalar<index_t> total;
  auto work = ctx.record([&] {
    zip(total, left) | on(ctx) | transform(_1 + _2) | into(total);
    left | on(ctx) | transform(_1 - 1) | into(left);
  });
  work.run_while(left);
  EXPECT_EQ(total.get(), 28);
}

TEST_F(Recording, RunWhileABufferHasItems) {
  context ctx;
  buffer<int> items = test::buffer_of<int>({3, 40, 17});
  scalar<int> rounds;
  auto work = ctx.record([&] {
    items | on(ctx) | transform(_1 - 1) | nonzero() | into(items);
    rounds | on(ctx) | transform(_1 + 1) | into(rounds);
  });
  work.run_while(items);
  EXPECT_EQ(items.size(), 0);
  EXPECT_EQ(rounds.get(), 40);
  const buffer<int> no_room;
  work.run_while(no_room);
  EXPECT_EQ(rounds.get(), 41);
}

TEST_F(Recording, EachRunWhileHasItsOwnConditionAndLimit) {
  context ctx;
  scalar<int> rounds;
  auto work = counter(ctx, rounds);
  work.run_while(rounds < 10);
  work.run_while(rounds < 25);
  EXPECT_EQ(rounds.get(), 25);
  work.run_while(rounds < 0);
  EXPECT_EQ(rounds.get(), 26);
  work.run_while(rounds < 1000, 4);
  work.run_while(rounds, 1);
  work.run_while(rounds, 0);
  EXPECT_EQ(rounds.get(), 31);
  work.run_while(rounds % 8 != 0 && rounds > 0);
  EXPECT_EQ(rounds.get(), 32);
}

TEST_F(Recording, RunAndRunWhileTakeAnEmptyOne) {
  context ctx;
  const scalar<int> always(1);
  auto nothing = ctx.record([] {});
  nothing.run();
  nothing.run_while(always, 3);
  EXPECT_EQ(always.get(ctx), 1);
}

TEST_F(Recording, AFaultEndsRunWhileAfterItsRound) {
  context ctx;
  buffer<index_t> log(10);
  scalar<int> rounds;
  auto work = ctx.record([&] {
    iota(3) | on(ctx) | append_to(log);
    rounds | on(ctx) | transform(_1 + 1) | into(rounds);
  });
  work.run_while(rounds < 100);
  test::expect_error<capacity_error>([&] { (void)rounds.get(); }, "12 items");
  EXPECT_EQ(rounds.get(), 4);
  log.clear();
  work.run_while(rounds < 6);
  EXPECT_EQ(log.size(), 6);
}

TEST_F(Recording, AQueuedRunWhileOutlivesItAndItOutlivesItsContext) {
  scalar<int> rounds;
  std::optional<context> ctx(std::in_place);
  std::optional work(counter(*ctx, rounds));
  ctx.reset();
  work->run(100);
  work->run_while(rounds < 5000);
  work.reset();
  EXPECT_EQ(rounds.get(), 5000);
}

TEST_F(Recording, RefusesWhatCannotBeRecorded) {
  context ctx;
  context other;
  scalar<int> rounds;
  buffer<index_t> out(4);
  std::array<index_t, 4> on_host{};
  auto work = counter(ctx, rounds);
  const std::vector<std::pair<std::function<void()>, const char*>> mistakes{
      {[&] { ctx.sync(); }, "sync: this waits"},
      {[&] { other.sync(); }, "sync: this waits"},
      {[&] { sluice::sync(other.stream()); }, "sync: this waits"},
      {[&] { (void)out.size(); }, "size or get: this waits"},
      {[&] { (void)rounds.get(); }, "get: this waits"},
      {[&] { (void)rounds.get(ctx); }, "this waits"},
      {[&] { rounds.set(1); }, "set or clear"},
      {[&] { out.clear(); }, "set or clear"},
      {[&] { (void)(iota(4) | on(ctx) | sum()); }, "sum: this terminal waits"},
      {[&] { iota(4) | into(out); }, "must be on(ctx)"},
      {[&] { iota(4) | on(other) | into(out); }, "must be on(ctx)"},
      {[&] { iota(4) | on(ctx.stream()) | into(out); }, "must be on(ctx)"},
      {[&] { iota(4) | into(on_host); }, "must be on(ctx)"},
      {[&] { (void)other.record([] {}); }, "record: this cannot be called inside record"},
      {[&] { work.run(); }, "run: this cannot be called inside record"},
      {[&] { work.run_while(rounds); }, "run_while: this cannot be called inside record"}};
  int expected = 0;
  for (const auto& mistake : mistakes) {
    test::expect_error<sluice_error>([&] { (void)ctx.record(mistake.first); }, mistake.second);
    work.run();
    EXPECT_EQ(rounds.get(), ++expected) << mistake.second;
  }
  EXPECT_EQ(out.size(), 0);
}

TEST_F(Recording, KeepsScalarsAndRefusesBuffersThatAreGoneOrSwapped) {
  context ctx;
  buffer<index_t> front(4);
  buffer<index_t> back(4);
  auto work = ctx.record([&] {
    const scalar<int> step(10);
    scalar<index_t> total;
    iota(4) | on(ctx) | transform(_1 * step) | sum().into(total);
    total | on(ctx) | into(front);
  });
  work.run();
  EXPECT_THAT(test::items_of(front), testing::ElementsAre(60));

  const auto with_temporary = [&] {
    buffer<index_t> temporary(4);
    iota(4) | on(ctx) | into(temporary);
  };
  const auto ping_pong = [&] {
    front | on(ctx) | into(back);
    swap(front, back);
  };
  test::expect_error<sluice_error>([&] { (void)ctx.record(with_temporary); }, "was destroyed");
  test::expect_error<sluice_error>([&] { (void)ctx.record(ping_pong); }, "a swap of buffers");
  back = buffer<index_t>(4);  // the swap gave it the memory that `work` writes
  test::expect_error<sluice_error>([&] { work.run(); }, "run: a buffer that the recording names");
}

TEST_F(Recording, AnExceptionFromTheBodyLeavesNoCaptureOpen) {
  context ctx;
  scalar<int> rounds;
  const auto body = [&] {
    rounds | on(ctx) | transform(_1 + 1) | into(rounds);
    throw std::logic_error("from the body");
  };
  test::expect_error<std::logic_error>([&] { (void)ctx.record(body); }, "from the body");
  EXPECT_EQ(rounds.get(), 0);
  EXPECT_EQ(iota(4) | on(ctx) | sum(), 6);
}

TEST_F(Recording, AMistakeThatTheHostCanSeeThrowsWhileRecording) {
  context ctx;
  buffer<index_t> out(2);
  test::expect_error<capacity_error>(
      [&] { (void)ctx.record([&] { iota(3) | on(ctx) | into(out); }); }, "3 items");
}

TEST_F(Recording, RefusesNegativeRoundsAndUseAfterAMove) {
  context ctx;
  scalar<int> rounds;
  auto work = counter(ctx, rounds);
  test::expect_error<size_error>([&] { work.run(-1); }, "run: the number of rounds, -1,");
  test::expect_error<size_error>([&] { work.run_while(rounds, -2); }, "run_while");
  auto owner = std::move(work);
  // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  test::expect_error<sluice_error>([&] { work.run(); }, "moved from");
  owner.run();
  EXPECT_EQ(rounds.get(), 1);
}

}  // namespace
