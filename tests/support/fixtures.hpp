// Small device containers, and an allocator that keeps a ledger.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <new>
#include <vector>

#include "support/expect.hpp"

namespace test {

inline thrust::device_vector<int> device_ints(const std::vector<int>& values) { return values; }

template <class T>
std::vector<T> items_of(const thrust::device_vector<T>& items) {
  return download(items.data().get(), std::ssize(items));
}

template <class T>
std::vector<T> items_of(const sluice::buffer<T>& items) {
  return download(items.data(), items.size());
}

/// What a `tracking_allocator` has handed out.
struct ledger {
  std::map<void*, sluice::buffer<std::uint8_t>> live;
  int allocations = 0;
  int fails_at = -1;
  bool poisons = true;  // which waits, and so would spoil a capture

  void spoil() {
    for (auto& [address, block] : live) poison(block.data(), block.capacity());
  }
};

/// Gives blocks that are full of 0xFF, and aligned to only 8 bytes.
struct tracking_allocator {
  static constexpr sluice::index_t offset = 8;

  ledger* blocks;

  [[nodiscard]] void* allocate(std::size_t bytes, sluice::stream_t /*stream*/) const {
    if (blocks->allocations++ == blocks->fails_at) throw std::bad_alloc();
    sluice::buffer<std::uint8_t> block(static_cast<sluice::index_t>(bytes) + offset);
    if (blocks->poisons) poison(block.data(), block.capacity());
    void* address = block.data() + offset;
    blocks->live.emplace(address, std::move(block));
    return address;
  }

  void deallocate(void* address, std::size_t bytes, sluice::stream_t /*stream*/) const {
    const auto found = blocks->live.find(address);
    ASSERT_TRUE(found != blocks->live.end());
    EXPECT_EQ(found->second.capacity(), static_cast<sluice::index_t>(bytes) + offset);
    blocks->live.erase(found);
  }
};

}  // namespace test
