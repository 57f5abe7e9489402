// The samples of docs/streams.md.
#include <gtest/gtest.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>

#include <cstddef>
#include <sluice/sluice.hpp>

#include "support/device.hpp"

namespace {

using namespace sluice;

class StreamsPage : public test::on_device {
 protected:
  static constexpr index_t cells = 4;
  static constexpr float limit = 0.5F;

  static thrust::device_vector<float> make_field() { return {0.0F, 1.0F, 2.0F, 0.0F}; }
};

TEST_F(StreamsPage, ALengthStaysOnTheDevice) {
  context ctx;
  const auto field = make_field();
  const thrust::device_vector<float> weights{1, 20, 300, 4000};
  // [begin chain]
  buffer<int> hot(cells);
  scalar<float> total;
  field | on(ctx) | where(_1 > limit) | indices<int>() | into(hot);
  hot | on(ctx) | gather(weights) | sum().into(total);
  const float result = total.get();  // the only synchronization
  // [end chain]
  EXPECT_EQ(result, 320);
}

TEST_F(StreamsPage, ARecordingIsReplayed) {
  context ctx;
  const auto field = make_field();
  buffer<int> hot(cells);
  // [begin record]
  scalar<float> level(0.5F);
  auto search =
      ctx.record([&] { field | on(ctx) | where(_1 > level) | indices<int>() | into(hot); });

  search.run();
  const index_t over_half = hot.size();
  level.set(1.5F);
  search.run();  // sees the new level
  // [end record]
  EXPECT_EQ(over_half, 2);
  EXPECT_EQ(hot.size(), 1);
}

#if !defined(SLUICE_BACKEND_HOST)
TEST_F(StreamsPage, AGraphIsReplayed) {
  context ctx;
  const auto field = make_field();
  buffer<int> hot(cells);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  // [begin graph]
  const auto hits = field | on(ctx) | where(_1 > limit) | indices<int>();
  ctx.reserve(hits, into(hot));

  cudaStreamBeginCapture(ctx.stream(), cudaStreamCaptureModeThreadLocal);
  hits | into(hot);
  cudaStreamEndCapture(ctx.stream(), &graph);
  cudaGraphInstantiate(&replay, graph, 0);

  cudaGraphLaunch(replay, ctx.stream());
  const index_t found = hot.size(ctx);
  // [end graph]
  EXPECT_EQ(found, 2);
  EXPECT_EQ(cudaGraphExecDestroy(replay), cudaSuccess);
  EXPECT_EQ(cudaGraphDestroy(graph), cudaSuccess);
}
#endif

// [begin allocator]
struct metered_memory {
  std::size_t* in_use;

  void* allocate(std::size_t bytes, stream_t /*stream*/) const {
    void* block = thrust::device_malloc(bytes).get();
    *in_use += bytes;
    return block;
  }
  void deallocate(void* block, std::size_t bytes, stream_t /*stream*/) const {
    thrust::device_free(thrust::device_ptr<void>(block));  // waits for the device
    *in_use -= bytes;
  }
};
// [end allocator]

TEST_F(StreamsPage, AnAllocatorGivesTheScratch) {
  std::size_t in_use = 0;
  {
    context ctx(metered_memory{&in_use});
    const auto field = make_field();
    const std::vector<int> hits = field | on(ctx) | where(_1 > limit) | indices<int>();
    EXPECT_EQ(hits, (std::vector{1, 2}));
    EXPECT_GT(in_use, 0U);
  }
  EXPECT_EQ(in_use, 0U);
}

TEST_F(StreamsPage, ACallerGrowsAndRetries) {
  context ctx;
  const auto field = make_field();
  const auto hits = field | on(ctx) | where(_1 > limit) | indices<int>();
  buffer<int> hot(1);
  // [begin retry]
  try {
    hits | into(hot);
    ctx.sync();
  } catch (const capacity_error& error) {
    hot = buffer<int>(error.needed());
    hits | into(hot);
  }
  // [end retry]
  EXPECT_EQ(hot.size(), 2);
}

}  // namespace
