// Shards of device data, against serial loops. Each way of crossing ranks is here once.
#include <thrust/device_vector.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>
#include <numeric>
#include <optional>
#include <vector>

#include "mpi/ranks.hpp"
#include "support/device.hpp"

using namespace sluice;

namespace {

using DeviceShard = test::on_device;
using host_ints = std::vector<int>;
using longs = std::vector<index_t>;

// Calls `check(whole, shard)` for each layout, on both lowerings.
template <class Check>
void for_each_device_shard(const Check& check) {
  context ctx;
  for (const lowering route : {lowering::automatic, lowering::cub}) {
    ctx.set_lowering(route);
    test::for_each_layout([&](const host_ints& whole, const host_ints& part) {
      const thrust::device_vector<int> data(part);
      check(whole, shard(MPI_COMM_WORLD, data) | on(ctx));
    });
  }
}

template <class Items>
longs all_of(const Items& items) {
  return test::joined(items | to<longs>());
}

longs positive_origins(const host_ints& whole) {
  longs origins;
  for (index_t i = 0; i < std::ssize(whole); ++i) {
    if (whole[i] > 0) origins.push_back(i);
  }
  return origins;
}

struct bit_xor {
  SLUICE_FN int operator()(int a, int b) const { return a ^ b; }
};

struct no_memory {
  [[noreturn]] static void* allocate(std::size_t /*bytes*/, stream_t /*stream*/) {
    throw std::bad_alloc();
  }
  static void deallocate(void* /*block*/, std::size_t /*bytes*/, stream_t /*stream*/) {}
};

TEST_F(DeviceShard, SortsAndRanks) {
  for_each_device_shard([](const host_ints& whole, const auto& items) {
    longs order(whole.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](index_t i) { return whole[i]; });
    EXPECT_EQ(all_of(items | sort() | indices()), order);
    EXPECT_EQ(all_of(items | enumerate() | sort_by(_2) | transform(_1)), order);
    host_ints rising = whole;
    std::ranges::sort(rising);
    EXPECT_EQ(test::joined(items | sort() | to<host_ints>()), rising);
    EXPECT_EQ(items | quantile(0.5, 99), whole.empty() ? 99 : whole[order[(order.size() - 1) / 2]]);
  });
}

TEST_F(DeviceShard, CountsByKey) {
  for_each_device_shard([](const host_ints& whole, const auto& items) {
    longs counts;
    for (auto item = whole.begin(); item != whole.end(); ++item) {
      if (std::find(whole.begin(), item, *item) == item)
        counts.push_back(std::ranges::count(whole, *item));
    }
    EXPECT_EQ(all_of(items | group_by(_1, count()) | transform(_2)), counts);
  });
}

TEST_F(DeviceShard, StoresGlobalIndices) {
  buffer<index_t> mine(30'000);
  for_each_device_shard([&](const host_ints& whole, const auto& items) {
    items | where(_1 > 0) | indices() | into(mine);
    EXPECT_EQ(all_of(mine), positive_origins(whole));
  });
}

TEST_F(DeviceShard, Reduces) {
  scalar<int> bits;
  for_each_device_shard([&](const host_ints& whole, const auto& items) {
    EXPECT_EQ(items | where(_1 > 0) | count(), std::ssize(positive_origins(whole)));
    EXPECT_EQ(items | argmax(0), std::ranges::max_element(whole) - whole.begin());
    items | sluice::reduce(5, bit_xor{}).into(bits);
    EXPECT_EQ(bits.get(), std::reduce(whole.begin(), whole.end(), 5, bit_xor{}));

    longs counts(101);
    for (const int value : whole) ++counts[value + 50];
    EXPECT_EQ(items | histogram(101, -50, 51), counts);
  });
}

TEST_F(DeviceShard, ScansAndPairs) {
  for_each_device_shard([](const host_ints& whole, const auto& items) {
    longs sums{0};
    for (const int value : whole) sums.push_back(sums.back() + value);
    EXPECT_EQ(all_of(items | offsets()), sums);
    // The differences of the running sums are the items again.
    const auto differences = items | inclusive_scan() | pairwise() | transform(_2 - _1);
    EXPECT_EQ(all_of(differences), longs(whole.begin() + (whole.empty() ? 0 : 1), whole.end()));
  });
}

TEST_F(DeviceShard, MovesItemsWithTheirOrigins) {
  for_each_device_shard([](const host_ints& whole, const auto& items) {
    const longs origins = positive_origins(whole);
    const longs even = items | where(_1 > 0) | rebalance() | indices();
    EXPECT_EQ(test::joined(even), origins);
    EXPECT_LE(even.size(), (origins.size() / test::ranks()) + 1);

    const longs gathered = items | collect(test::ranks() - 1);
    EXPECT_EQ(gathered, test::is_last_rank() ? longs(whole.begin(), whole.end()) : longs{});
  });
}

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread reads the environment
TEST_F(DeviceShard, HandsDeviceMemoryOnlyToAnMpiThatTakesIt) {
  const bool was_set = std::getenv("SLUICE_MPI_DEVICE_MEMORY") != nullptr;
  setenv("SLUICE_MPI_DEVICE_MEMORY", "1", 0);
  for_each_device_shard([](const host_ints& whole, const auto& items) {
    try {
      const longs gathered = items | collect(0);
      EXPECT_EQ(gathered, test::rank() == 0 ? longs(whole.begin(), whole.end()) : longs{});
    } catch (const sluice_error& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("does not report that it is CUDA-aware"));
    }
  });
  if (!was_set) unsetenv("SLUICE_MPI_DEVICE_MEMORY");
}
// NOLINTEND(concurrency-mt-unsafe)

TEST_F(DeviceShard, TopK) {
  for_each_device_shard([](const host_ints& whole, const auto& items) {
    longs order(whole.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](index_t i) { return whole[i]; });
    order.resize(test::rank() == 0 ? std::min<std::size_t>(order.size(), 120) : 0);
    const longs best = items | top_k(120) | indices();
    EXPECT_EQ(best, order);
  });
}

TEST_F(DeviceShard, OriginsPassTwoToThe32) {
  constexpr index_t n = (index_t{1} << 32) + 5;
  const index_t total = n * test::ranks();
  const auto tail = shard(MPI_COMM_WORLD, iota(n)) | drop(total - 3) | take(2) | indices();
  EXPECT_EQ(all_of(tail), (longs{total - 3, total - 2}));
}

TEST_F(DeviceShard, AFailureOnOneRankThrowsOnAll) {
  const int last = test::ranks() - 1;
  const thrust::device_vector<int> data(host_ints{1, 2, test::is_last_rank() ? 99 : 0});
  const auto items = shard(MPI_COMM_WORLD, data);

  buffer<index_t> mine(2);
  EXPECT_THAT([&] { items | where(_1 > 0) | indices() | into(mine); },
              test::fails_on<capacity_error>(last, "3 items"));
  EXPECT_THAT([&] { return items | gather(data) | sum(); },
              test::fails_on<index_error>(last, "99"));

  context ctx = test::is_last_rank() ? context(no_memory{}) : context();
  EXPECT_THAT([&] { return items | on(ctx) | collect(0) | to<longs>(); },
              test::fails_on<std::bad_alloc>(last, "out of memory"));

  EXPECT_EQ(items | where(_1 > 0) | count(), (2 * test::ranks()) + 1);
}

}  // namespace
