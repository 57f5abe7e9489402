#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/memory_pool>
#include <cuda/stream>
#include <rmm/cuda_stream.hpp>
#include <rmm/device_uvector.hpp>
#include <rmm/mr/cuda_memory_resource.hpp>
#include <rmm/mr/pool_memory_resource.hpp>
#include <rmm/mr/statistics_resource_adaptor.hpp>

#include "support/fixtures.hpp"

namespace {

using namespace sluice;
using Rapids = test::on_device;

template <class Range>
constexpr detail::memory_space space_of = detail::source_t<Range&>::traits.memory;

static_assert(space_of<rmm::device_uvector<int>> == detail::memory_space::device);
static_assert(space_of<const rmm::device_uvector<int>> == detail::memory_space::device);
static_assert(space_of<cuda::device_buffer<int>> == detail::memory_space::device);
static_assert(space_of<cuda::host_buffer<int>> == detail::memory_space::host);

TEST_F(Rapids, AFilterAGroupByAndASortTakeTheirScratchFromThePool) {
  const rmm::cuda_stream stream(rmm::cuda_stream::flags::non_blocking);
  const rmm::mr::pool_memory_resource pool(rmm::mr::cuda_memory_resource{}, 64 << 20);
  rmm::mr::statistics_resource_adaptor resource(pool);

  constexpr int n = 100'000;
  rmm::device_uvector<int> price(n, stream, pool);
  rmm::device_uvector<int> store(7, stream, pool);
  rmm::device_uvector<index_t> revenue(7, stream, pool);
  scalar<int> stores;
  std::vector<index_t> expected(7);
  for (int i = 0; i < n; i += 2) expected[i % 7] += i;
  {
    // [begin rmm]
    context ctx(stream, resource);
    iota(n) | on(ctx) | into(price);
    price | on(ctx) | where(_1 % 2 == 0) | group_by(_1 % 7, sum()) | sort_by(_1) |
        into(zip(store, revenue), stores);
    // [end rmm]
    EXPECT_GT(resource.get_bytes_counter().value, 0);
    EXPECT_EQ(stores.get(), 7);
  }
  EXPECT_EQ(resource.get_bytes_counter().value, 0);
  EXPECT_EQ(store | on(stream) | gather(revenue) | to<std::vector>(), expected);
}

TEST_F(Rapids, EveryFormOfStreamAndResource) {
  const rmm::cuda_stream stream;
  const cuda::stream_ref ref = stream;
  const rmm::device_async_resource_ref resource = rmm::mr::get_current_device_resource_ref();
  EXPECT_EQ(context(stream).stream(), stream.value());
  EXPECT_EQ(context(ref, resource).stream(), stream.value());
  context ctx(rmm::mr::cuda_memory_resource{});
  EXPECT_EQ(iota(1000) | on(ctx) | sort(_1 > _2) | first(), 999);
  EXPECT_EQ(iota(4) | on(ref) | sum(), 6);
  sluice::sync(stream);
}

TEST_F(Rapids, ACudaBufferAndACudaMemoryPool) {
  const cuda::device_ref device(0);
  const cuda::stream stream(device);
  cuda::device_memory_pool pool(device);
  cuda::device_buffer<int> items(stream, pool.as_ref(), {3, 1, 2});
  context ctx(stream, pool);
  items | on(ctx) | sort() | into(items);
  EXPECT_THAT(items | on(stream) | to<std::vector>(), testing::ElementsAre(1, 2, 3));
  EXPECT_GT(pool.attribute(cuda::memory_pool_attributes::used_mem_current), 3 * sizeof(int) + 256);
}

}  // namespace
