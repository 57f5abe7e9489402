// What a recording does on the stream and the heap. tests/loops has its results.
#include "runtime/hooks.hpp"
#include "support/fixtures.hpp"

#if !defined(SLUICE_BACKEND_HOST)
#include "support/streams.cuh"
#endif

namespace {

using namespace sluice;
using Replay = test::on_device;

TEST_F(Replay, RunAndRunWhileAllocateNothing) {
  context ctx;
  buffer<int> items = test::buffer_of<int>({9, 30, 2});
  auto work = ctx.record(
      [&] { items | on(ctx) | transform(_1 - 1) | nonzero() | reverse() | into(items); });
  work.run_while(items, 1);  // builds the loop's graph
  const test::tally before = test::thread_tally();
  work.run(2);
  work.run_while(items);
  EXPECT_EQ(test::thread_tally().taken, before.taken);
  EXPECT_EQ(items.size(), 0);
}

#if !defined(SLUICE_BACKEND_HOST)

__global__ void add_one(int* value) { ++*value; }

TEST_F(Replay, GatedRunWhileOfOwnKernelsReturnsBeforeItHasEnded) {
  context ctx;
  scalar<int> rounds;
  auto work = ctx.record([&] { add_one<<<1, 1, 0, ctx.stream()>>>(rounds.data()); });
  work.run_while(rounds < 2);  // loads the kernels
  EXPECT_EQ(rounds.get(ctx), 2);
  {
    const test::gate held(ctx.stream());
    work.run_while(rounds < 1000);
    EXPECT_TRUE(held.is_closed());
    EXPECT_EQ(cudaStreamQuery(ctx.stream()), cudaErrorNotReady);
  }
  EXPECT_EQ(rounds.get(ctx), 1000);
}

TEST_F(Replay, TheLegacyStreamCannotBeRecorded) {
  context ctx(cudaStreamLegacy);
  test::expect_error<sluice_error>([&] { (void)ctx.record([] {}); }, "legacy default stream");
  EXPECT_EQ(iota(4) | on(ctx) | sum(), 6);
}

TEST_F(Replay, AHostFunctionCanRunButNotLoop) {
  context ctx;
  const scalar<int> never(0);
  int calls = 0;
  auto work = ctx.record([&] {
    test::check_cuda(
        cudaLaunchHostFunc(ctx.stream(), [](void* count) { ++*static_cast<int*>(count); }, &calls));
  });
  test::expect_error<sluice_error>([&] { work.run_while(never); }, "a host function");
  work.run(2);
  ctx.sync();
  EXPECT_EQ(calls, 2);
}

TEST_F(Replay, AFailedCallInTheBodySpoilsOnlyTheRecording) {
  context ctx;
  test::expect_error<sluice_error>(
      [&] { (void)ctx.record([&] { (void)cudaStreamSynchronize(ctx.stream()); }); }, "record");
  EXPECT_EQ(iota(4) | on(ctx) | sum(), 6);
}

#endif

}  // namespace
