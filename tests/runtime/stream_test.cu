// Work goes to the right stream, and waits for no other.
#if !defined(SLUICE_BACKEND_HOST)

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>

#include "support/data.hpp"
#include "support/fixtures.hpp"
#include "support/streams.cuh"

namespace {

using namespace sluice;
using Stream = test::on_device;

/// Calls `body(on(...), stream)` for each way of running on a non-blocking stream.
template <class Body>
void on_a_non_blocking_stream(const Body& body) {
  const test::owned_stream stream;
  context ctx(stream.get());
  body(on(stream.get()), stream.get());
  body(on(ctx), stream.get());
  ctx.set_lowering(lowering::cub);
  body(on(ctx), stream.get());
}

template <class Placement>
void expect_order_after_a_producer(const Placement& placed, cudaStream_t stream) {
  const auto values = test::device_ints({1, 0, 1, 1});
  thrust::device_vector<int> items(4);
  buffer<int> out(4);
  scalar<int> length;
  const auto kept = items | placed | nonzero();
  const std::vector<std::function<index_t()>> counts{
      [&] { return kept | count(); },
      [&] { return std::ssize(kept | to<std::vector>()); },
      [&] { return std::ssize(kept | to<thrust::device_vector>()); },
      [&] { return (kept | to<buffer>()).size(); },
      [&] { return kept | into(out), out.size(); },
      [&] { return kept | into(items, length), length.get(); }};
  for (const auto& count_kept : counts) {
    test::upload(items.data().get(), {0, 0, 0, 0});
    EXPECT_EQ(count_kept(), 0);  // loads the kernels, which would wait for the producer
    test::produce_slowly(stream, items.data().get(), values.data().get(), 4);
    EXPECT_EQ(count_kept(), 3);
  }
}

TEST_F(Stream, GatedProducerComesFirst) {
  on_a_non_blocking_stream([](const auto& placed, cudaStream_t stream) {
    expect_order_after_a_producer(placed, stream);
  });
  expect_order_after_a_producer(on(stream_t{}), cudaStreamLegacy);
  context own;
  expect_order_after_a_producer(on(own), cudaStreamLegacy);
}

TEST_F(Stream, GatedDefaultStreamHoldsNothingUp) {
  thrust::device_vector<int> items(100'000, 1);
  buffer<int> out(100'000);
  scalar<int> length;
  on_a_non_blocking_stream([&](const auto& placed, cudaStream_t /*stream*/) {
    const auto work = [&] {
      items | placed | nonzero() | into(out);
      items | placed | nonzero() | into(items, length);
      EXPECT_EQ(out.size(), 100'000);
      EXPECT_EQ(length.get(), 100'000);
      EXPECT_EQ(out | placed | nonzero() | count(), 100'000);
      EXPECT_EQ((out | placed | nonzero() | to<std::vector>()).size(), 100'000U);
    };
    work();
    const test::gate held(cudaStreamLegacy);
    work();
    EXPECT_TRUE(held.is_closed());
  });
}

// A thread's short filters all signal their end through one word.
TEST_F(Stream, GatedFilterIsNotMistakenForALaterOne) {
  const test::owned_stream slow;
  const test::owned_stream quick;
  const auto values = test::device_ints({1, 0, 1, 1});
  const auto items = test::device_ints({0, 0, 0, 0});
  buffer<int> late(4);
  buffer<int> early(4);
  const auto filter = [](const auto& from, cudaStream_t stream, buffer<int>& to) {
    from | on(stream) | nonzero() | into(to);
  };
  filter(items, slow.get(), late);
  EXPECT_EQ(late.size(), 0);
  auto arriving = test::device_ints({0, 0, 0, 0});
  test::produce_slowly(slow.get(), arriving.data().get(), values.data().get(), 4);
  filter(arriving, slow.get(), late);
  filter(values, quick.get(), early);
  EXPECT_EQ(early.size(), 3);
  EXPECT_EQ(late.size(), 3);
}

/// Takes some 10 microseconds to convert 1, so that its block is the last to write.
struct slow_to_store {
  int number;

  __device__ explicit slow_to_store(int given) : number(given) {
    for (const auto start = clock64(); given == 1 && clock64() - start < 20'000;) {
    }
  }
};

TEST_F(Stream, SizeWaitsForEveryBlocksItems) {
  const index_t n = 50'000;
  std::vector<int> values(n, 2);
  values.front() = 1;
  const auto items = test::device_ints(values);
  slow_to_store* pinned = nullptr;
  test::check_cuda(cudaMallocHost(&pinned, n * sizeof(slow_to_store)));
  const std::unique_ptr<slow_to_store, cudaError_t (*)(void*)> owner(pinned, cudaFreeHost);
  buffer<int> out(n);
  scalar<int> length;
  context ctx;
  for (int round = 0; round < (test::light() ? 2 : 200); ++round) {
    pinned->number = 0;
    zip(items, items) | on(ctx) | where(_1 < 2) |
        into(zip(out, counted(device_span(pinned, n), length)));
    ASSERT_EQ(out.size(), 1);
    ASSERT_EQ(pinned->number, 1);
  }
}

// Blocks that wait for each other must not count on all being resident.
TEST_F(Stream, GatedMultiprocessorsLeaveTwoThatFinishTheWork) {
  int multiprocessors = 0;
  test::check_cuda(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  const test::owned_stream crowd;
  for (const index_t n : {250'000, 300'000, 10'000'000}) {
    const auto values = test::random_items<int>(n, 0, 1);
    const index_t ones = std::ranges::count(values, 1);
    const auto items = test::device_ints(values);
    buffer<index_t> out(n);
    buffer<int> kept(n);
    buffer<int> rest(n);
    on_a_non_blocking_stream([&](const auto& placed, cudaStream_t /*stream*/) {
      const auto work = [&] {
        items | placed | nonzero() | indices() | into(out);
        EXPECT_EQ(out.size(), ones);
        EXPECT_EQ(items | placed | nonzero() | count(), ones);
        items | placed | partition_into(_1 > 0, kept, rest);
        EXPECT_EQ(rest.size(), n - ones);
      };
      work();
      const test::gate held(crowd.get(), std::max(multiprocessors - 2, 1), true);
      work();
      EXPECT_TRUE(held.is_closed());
    });
  }
}

TEST_F(Stream, GatedMultiprocessorsLeaveOneThatFinishesScansRunsAndSorts) {
  int multiprocessors = 0;
  test::check_cuda(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  const auto values = test::random_items<int>(5'000'000, 0, 3);
  std::vector<int> sums(values.size());
  std::inclusive_scan(values.begin(), values.end(), sums.begin());
  std::vector<int> sums_in_runs;
  std::vector<int> totals_of_runs;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i == 0 || values[i] != values[i - 1]) totals_of_runs.push_back(0);
    sums_in_runs.push_back(totals_of_runs.back() += values[i]);
  }
  auto sorted = values;
  std::ranges::sort(sorted);

  const auto items = test::device_ints(values);
  buffer<int> out(std::ssize(values));
  const test::owned_stream crowd;
  const test::owned_stream stream;
  context ctx(stream.get());
  const auto expect = [&](const auto& pipeline, const std::vector<int>& expected) {
    pipeline | into(out);
    ctx.sync();
    out.clear();
    {
      const test::gate held(crowd.get(), std::max(multiprocessors - 1, 1), true);
      pipeline | into(out);
      ctx.sync();
      EXPECT_TRUE(held.is_closed());
    }
    EXPECT_TRUE(test::same_items(test::items_of(out), expected));
  };
  expect(items | on(ctx) | inclusive_scan(), sums);
  expect(zip(items, items) | on(ctx) | scan_by_key() | transform(_2), sums_in_runs);
  expect(zip(items, items) | on(ctx) | reduce_by_key() | transform(_2), totals_of_runs);
  expect(items | on(ctx) | sort(), sorted);
}

TEST_F(Stream, HeavyFiltersOnEightStreamsAtOnce) {
  const auto values = test::random_items<int>(20'000'000, 0, 1);
  const auto items = test::device_ints(values);
  std::array<context, 8> contexts;
  std::vector<buffer<index_t>> outs;
  for (std::size_t i = 0; i < contexts.size(); ++i) outs.emplace_back(std::ssize(values) >> i);

  for (int round = 0; round < 50; ++round) {
    for (std::size_t i = 0; i < contexts.size(); ++i) {
      device_span(items.data(), outs[i].capacity()) | on(contexts[i]) | nonzero() | indices() |
          into(outs[i]);
    }
  }
  for (const buffer<index_t>& out : outs) {
    std::vector<index_t> expected;
    for (index_t i = 0; i < out.capacity(); ++i) {
      if (values[i] != 0) expected.push_back(i);
    }
    EXPECT_TRUE(test::same_items(test::items_of(out), expected));
  }
}

}  // namespace

#endif
