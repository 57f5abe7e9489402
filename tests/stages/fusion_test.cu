#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <cstddef>
#include <cstdint>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using Fusion = test::on_device;

/// Stands for an input, and counts the reads of each of its items.
struct tallied_input {
  int* reads;

  SLUICE_FN int operator()(int i) const {
    ++reads[i];
    return i % 10;
  }
};

struct tallying_allocator {
  std::size_t* total;

  void* allocate(std::size_t bytes, stream_t /*stream*/) const {
    *total += bytes;
    return thrust::device_malloc(bytes).get();
  }
  static void deallocate(void* block, std::size_t /*bytes*/, stream_t /*stream*/) {
    thrust::device_free(thrust::device_ptr<void>(block));
  }
};

/// Runs zip | where | transform | sum over `n` items, and gives the bytes of its scratch.
std::size_t fused_scratch(int n, lowering route) {
  std::size_t bytes = 0;
  context ctx(tallying_allocator{&bytes});
  ctx.set_lowering(route);
  thrust::device_vector<int> reads(n);
  const auto digits = iota(n) | transform(tallied_input{reads.data().get()});

  const auto total = zip(digits, iota(n)) | on(ctx) | where(_1 > 6) | transform(_1 * _2) | sum();

  std::int64_t expected = 0;
  for (int i = 0; i < n; ++i) expected += i % 10 > 6 ? (i % 10) * i : 0;
  EXPECT_EQ(total, expected);
  EXPECT_TRUE(test::same_items(test::download(reads.data().get(), n), std::vector<int>(n, 1)));
  return bytes;
}

TEST_F(Fusion, ReadsTheInputOnceAndStoresNoItems) {
  // Scratch may hold a partial sum for each block of the grid, but not even a bit an item.
  const int n = test::light() ? 1 << 21 : 1 << 22;
  for (const lowering route : {lowering::automatic, lowering::cub}) {
    EXPECT_LT(fused_scratch(n, route), fused_scratch(1000, route) + (n / 16));
  }
}

}  // namespace
