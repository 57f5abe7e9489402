// Spans, containers of the user's own, and the streams and resources of the toolkit's CCCL.
#include <array>
#include <cuda/std/span>
#include <span>

#include "support/fixtures.hpp"

#if !defined(SLUICE_BACKEND_HOST)
#if __has_include(<cuda/stream>)
#include <cuda/stream>
#else
#include <cuda/stream_ref>
#endif

#include "support/streams.cuh"
#endif

namespace foreign {

/// Its iterators are raw pointers, so without the opt-in it would pass for host memory.
template <class T>
struct device_array {
  T* first;
  int items;

  [[nodiscard]] T* data() const { return first; }
  [[nodiscard]] int size() const { return items; }
  [[nodiscard]] T* begin() const { return first; }
  [[nodiscard]] T* end() const { return first + items; }
};

}  // namespace foreign

template <class T>
inline constexpr bool sluice::enable_device_range<foreign::device_array<T>> = true;

namespace {

using namespace sluice;
using OtherMemory = test::on_device;

TEST_F(OtherMemory, AnEnabledContainerIsOnTheDevice) {
  auto storage = test::device_ints({2, 0, 1});
  const foreign::device_array<int> items{storage.data().get(), 3};
  const foreign::device_array<const int> table{storage.data().get(), 3};
  EXPECT_THAT(items | explain(), testing::StartsWith("side: device"));
  test::expect_items(items | gather(table), std::vector{1, 2, 0});
  test::expect_items(rows(matrix(table, 1, 3)) | each(sum()), std::vector<index_t>{3});
  items | sort() | into(items);
  EXPECT_THAT(test::items_of(storage), testing::ElementsAre(0, 1, 2));
}

TEST_F(OtherMemory, StandardSpansSayWhereTheyLive) {
  auto storage = test::device_ints({1, 2, 3});
  const std::span<int> plain(storage.data().get(), 3);
  const cuda::std::span<const int, 2> fixed(storage.data().get(), 2);
  device_span(plain) | transform(_1 * 2) | into(device_span(plain));
  test::expect_items(device_span(fixed), std::vector{2, 4});
  test::expect_items(device_span<const int>(plain), std::vector{2, 4, 6});

  std::array<int, 2> on_host{5, 6};
  EXPECT_EQ(host_span(std::span(on_host)) | sum(), 11);
  EXPECT_EQ(host_span(cuda::std::span<int>()) | count(), 0);
}

#if !defined(SLUICE_BACKEND_HOST)

TEST_F(OtherMemory, AStreamRefNamesItsStream) {
  const test::owned_stream owner;
  const cuda::stream_ref stream(owner.get());
  EXPECT_EQ(context(stream).stream(), owner.get());

  const auto later = test::device_ints({1, 2, 3});
  thrust::device_vector<int> items(3);
  buffer<int> out(3);
  test::check_cuda(cudaDeviceSynchronize());
  test::produce_slowly(owner.get(), items.data().get(), later.data().get(), 3);
  items | on(stream) | into(out);
  sluice::sync(stream);
  EXPECT_EQ(cudaStreamQuery(owner.get()), cudaSuccess);
  EXPECT_THAT(test::items_of(out), testing::ElementsAre(1, 2, 3));
}

#endif

/// The two interfaces that CCCL and RMM have had. tests/rapids has the real ones.
struct resource_since_3_1 {
  test::ledger blocks;

  void* allocate(stream_t stream, std::size_t bytes, std::size_t /*alignment*/) {
    return test::tracking_allocator{&blocks}.allocate(bytes, stream);
  }
  void deallocate(stream_t stream, void* block, std::size_t bytes, std::size_t /*alignment*/) {
    test::tracking_allocator{&blocks}.deallocate(block, bytes, stream);
  }
};

struct resource_before_3_1 {
  test::ledger* blocks;

  [[nodiscard]] void* allocate_async(std::size_t bytes, std::size_t /*alignment*/,
                                     stream_t stream) const {
    return test::tracking_allocator{blocks}.allocate(bytes, stream);
  }
  void deallocate_async(void* block, std::size_t bytes, std::size_t /*alignment*/,
                        stream_t stream) const {
    test::tracking_allocator{blocks}.deallocate(block, bytes, stream);
  }
};

TEST_F(OtherMemory, AResourceIsBorrowedOrOwned) {
  resource_since_3_1 borrowed;
  test::ledger blocks;
  buffer<int> out(1000);
  {
    context first(borrowed);
    context second(first.stream(), resource_before_3_1{&blocks});
    iota(1000) | on(first) | sort() | into(out);
    iota(1000) | on(second) | sort() | into(out);
    second.sync();
    EXPECT_EQ(borrowed.blocks.live.size(), 1);
    EXPECT_EQ(blocks.live.size(), 1);
  }
  EXPECT_TRUE(borrowed.blocks.live.empty());
  EXPECT_TRUE(blocks.live.empty());
}

}  // namespace
