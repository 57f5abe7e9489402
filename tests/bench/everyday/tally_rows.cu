// Totals by keys that are in no order.
#include <thrust/execution_policy.h>
#include <thrust/scatter.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <vector>

#include "bench/everyday/job.cuh"

namespace bench::everyday::tallies {
namespace {

using namespace sluice;

constexpr int n = usual_size;
constexpr int warp_lanes = 32;

template <class T>
concept addable = std::same_as<T, int> || std::same_as<T, float>;

template <addable T>
struct add_to_slot {
  const int* keys;
  const T* values;
  T* totals;

  __device__ void operator()(int i) const { atomicAdd(totals + keys[i], values[i]); }
};

/// A block has a copy of every slot for each lane, so that no two lanes of a warp collide.
template <addable T>
__global__ void add_by_blocks(const int* __restrict__ keys, const T* __restrict__ values, T* totals,
                              int slots) {
  extern __shared__ int storage[];
  T* const copies = reinterpret_cast<T*>(storage);
  const int thread = static_cast<int>(threadIdx.x);
  const int threads = static_cast<int>(blockDim.x);
  for (int i = thread; i < slots * warp_lanes; i += threads) copies[i] = 0;
  __syncthreads();
  const int stride = static_cast<int>(gridDim.x) * threads;
#pragma unroll 4
  for (int i = (static_cast<int>(blockIdx.x) * threads) + thread; i < n; i += stride) {
    atomicAdd(copies + (keys[i] * warp_lanes) + (thread % warp_lanes), values[i]);
  }
  __syncthreads();
  for (int slot = thread; slot < slots; slot += threads) {
    T total = 0;
    for (int lane = 0; lane < warp_lanes; ++lane) total += copies[(slot * warp_lanes) + lane];
    atomicAdd(totals + slot, total);
  }
}

template <class T>
void clear(const row& bench, array<T>& totals) {
  check(cudaMemsetAsync(raw(totals), 0, sizeof(T) * totals.size(), bench.stream()));
}

template <addable T>
std::vector<peer> atomic_peers(const row& bench, const int* keys, const T* values,
                               array<T>& totals) {
  const int slots = static_cast<int>(totals.size());
  const work in_global = [=, &bench, &totals] {
    clear(bench, totals);
    for_each_position(bench, n, add_to_slot<T>{keys, values, raw(totals)});
  };
  const work in_shared = [=, &bench, &totals] {
    clear(bench, totals);
    add_by_blocks<<<1024, 256, sizeof(T) * warp_lanes * slots, bench.stream()>>>(
        keys, values, raw(totals), slots);
  };
  std::vector<peer> peers{{"global atomics", in_global}};
  if (slots <= 256) peers.push_back({"shared atomics", in_shared});
  return peers;
}

template <addable T>
void scatter_row(row& bench, int slots) {
  const auto keys = random_integers<int>(n, slots, 1);
  const auto values = random_integers<T>(n, 2, 2);
  // Contended atomics are quicker at some addresses than at others, so both sides use the same.
  array<T> totals(slots);
  const work by_sluice = [&] {
    clear(bench, totals);
    zip(keys, values) | on(bench.ctx) | scatter(totals, _1 + _2);
  };
  std::vector<peer> peers = atomic_peers(bench, raw(keys), raw(values), totals);
  array<T> theirs;
  for (peer& rival : peers) {
    rival.convert = [&] {
      theirs = totals;
      by_sluice();
    };
  }
  measure(bench, {.sluice = by_sluice,
                  .peers = peers,
                  .compare = [&] { require_same(bench, totals, theirs, slots); },
                  .bytes = 8.0 * n});
}

/// Every key under `groups` occurs, so the totals in the keys' order are those of the slots.
void group_row(row& bench, int groups) {
  const auto keys = random_integers<int>(n, groups, 1);
  const auto values = random_integers<float>(n, 2, 2);
  buffer<int> our_keys(n);
  buffer<float> ours(n);
  array<float> theirs(groups);
  array<int> their_keys(groups);
  array<int> sorted_keys(n);
  array<float> sorted_values(n);
  device_count found;
  const work order = BENCH_CUB(DeviceRadixSort::SortPairs, raw(keys), raw(sorted_keys), raw(values),
                               raw(sorted_values), n, 0, 32);
  const work reduce =
      BENCH_CUB(DeviceReduce::ReduceByKey, raw(sorted_keys), raw(their_keys), raw(sorted_values),
                raw(theirs), found.data(), cuda::std::plus<>{}, n);
  std::vector<peer> peers = atomic_peers(bench, raw(keys), raw(values), theirs);
  peers.push_back({"DeviceRadixSort, ReduceByKey", [&] {
                     order();
                     reduce();
                   }});
  const auto totals = zip(keys, values) | on(bench.ctx) | group_by(_1, transform(_2) | sum());
  const work compare = [&] {
    row::require(ours.size() == groups, "the counts differ");
    array<float> by_key(groups);
    thrust::scatter(thrust::device, ours.data(), ours.data() + groups, our_keys.data(),
                    by_key.begin());
    require_same(bench, by_key, theirs, groups);
  };
  measure(bench, {.sluice = [&] { totals | into(zip(our_keys, ours)); },
                  .peers = peers,
                  .compare = compare,
                  .bytes = 8.0 * n});
}

struct count_key {
  const int* keys;
  unsigned long long* counts;

  __device__ void operator()(int i) const { atomicAdd(counts + keys[i], 1ULL); }
};

/// Both end with a new vector of 64-bit counts on the host.
void histogram_row(row& bench, int bins) {
  const auto keys = random_integers<int>(n, bins);
  array<unsigned long long> counts(bins);
  std::vector<index_t> ours;
  std::vector<index_t> theirs;
  const work by_hand = [&] {
    clear(bench, counts);
    for_each_position(bench, n, count_key{raw(keys), raw(counts)});
    theirs = std::vector<index_t>(bins);
    check(cudaMemcpyAsync(theirs.data(), raw(counts), sizeof(index_t) * bins,
                          cudaMemcpyDeviceToHost, bench.stream()));
    check(cudaStreamSynchronize(bench.stream()));
  };
  measure(bench, {.sluice = [&] { ours = keys | on(bench.ctx) | histogram(bins, 0, bins); },
                  .peers = {{"global atomics", by_hand}},
                  .compare = [&] { row::require(ours == theirs, "the counts differ"); },
                  .bytes = 4.0 * n,
                  .clock = timer::wall});
}

[[maybe_unused]] const bool has_rows = [] {
  constexpr int million = 1000000;
  add("scatter_add_i32_16", scatter_row<int>, 16);
  for (const int slots : {16, million})
    add(name_of("scatter_add_f32_", slots), scatter_row<float>, slots);
  for (const int groups : {100, million}) add(name_of("group_by_", groups), group_row, groups);
  add(name_of("histogram_", million), histogram_row, million);
  return true;
}();

}  // namespace
}  // namespace bench::everyday::tallies
