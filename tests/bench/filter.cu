// The main job: which items pass, at which indices.
#include <cstdint>
#include <string>

#include "bench/select.cuh"

namespace bench {
namespace {

using namespace sluice;

template <class T>
__global__ void one_atomic_a_match(const T* data, int n, T limit, int* out, int* count) {
  const auto position = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  if (position < n && data[position] < limit) out[atomicAdd(count, 1)] = position;
}

__global__ void do_nothing() {}

/// Thrust, and the atomic kernel in the column "other". `ours` holds the right indices.
template <class T>
void time_slower_peers(row& bench, const T* data, T limit, const buffer<int>& ours) {
  const auto n = static_cast<int>(full_size);
  thrust::device_vector<int> hits(n);
  thrust::device_vector<int> count(1);
  kept_allocator allocator;
  const thrust::counting_iterator<int> positions(0);
  const int* end = nullptr;
  const work by_thrust = [&] {
    end = thrust::copy_if(thrust::cuda::par_nosync(allocator).on(bench.stream()), positions,
                          positions + n, raw(hits), below_at<T>{data, limit});
  };
  by_thrust();
  bench.require_same(ours.data(), ours.size(), raw(hits), end - raw(hits));
  bench.time("thrust", by_thrust);

  const work by_atomics = [&] {
    check(cudaMemsetAsync(raw(count), 0, sizeof(int), bench.stream()));
    one_atomic_a_match<<<n / 256, 256, 0, bench.stream()>>>(data, n, limit, raw(hits), raw(count));
  };
  by_atomics();
  const int matches = count[0];
  sort_on_device(raw(hits), matches);
  bench.require_same(ours.data(), ours.size(), raw(hits), matches);
  bench.time("other", by_atomics);
}

template <class T>
void headline(row& bench, int percent) {
  const auto items = random_items<T>(full_size, 100);
  const auto limit = static_cast<T>(percent);
  indices_row(bench, raw(items), full_size, limit);
  buffer<int> hits(full_size);
  items | on(bench.ctx) | where(_1 < limit) | indices() | into(hits);
  time_slower_peers(bench, raw(items), limit, hits);
}

void with_a_lambda(row& bench, int percent) {
  const auto items = random_items<float>(full_size, 100);
  const auto limit = static_cast<float>(percent);
  const auto is_low = [=] SLUICE_FN(float value) { return value < limit; };
  compare_indices(bench, raw(items), full_size, limit, [&](buffer<int>& hits) {
    items | on(bench.ctx) | where(is_low) | indices() | into(hits);
  });
}

void unordered_bytes(row& bench) {
  const auto items = random_items<std::uint8_t>(full_size, 100);
  const std::uint8_t limit = 1;
  const auto select = [&](buffer<int>& hits) {
    items | on(bench.ctx) | where(_1 < limit) | unordered() | indices() | into(hits);
  };
  compare_indices(bench, raw(items), full_size, limit, select, order::any);
}

void unordered_values(row& bench) {
  const auto items = random_items<int>(full_size, 100);
  values_row(bench, raw(items), full_size, below<int>{50});
  buffer<int> in_order(full_size);
  buffer<int> kept(full_size);
  const auto matches = items | on(bench.ctx) | where(below<int>{50});
  matches | into(in_order);
  const work select = [&] { matches | unordered() | into(kept); };
  select();
  sort_on_device(in_order.data(), in_order.size());
  sort_on_device(kept.data(), kept.size());
  bench.require_same(kept.data(), kept.size(), in_order.data(), in_order.size());
  bench.forget("sluice");
  bench.time("sluice", select);
}

/// A permutation of [0, 2^28): each step can be undone.
struct scramble {
  __host__ __device__ int operator()(int position) const {
    auto bits = static_cast<std::uint32_t>(position);
    for (int round = 0; round < 3; ++round) {
      bits = (bits * 0x9E3779B1U) % full_size;
      bits ^= bits >> 14;
    }
    return static_cast<int>(bits);
  }
};

struct below_through {
  const float* table;
  const int* permutation;
  float limit;

  __device__ bool operator()(int position) const { return table[permutation[position]] < limit; }
};

template <class Pred>
void through_a_permutation(row& bench, Pred is_low) {
  const auto table = random_items<float>(full_size, 100);
  thrust::device_vector<int> permutation =
      iota(static_cast<int>(full_size)) | transform(scramble{});
  buffer<int> ours(full_size);
  thrust::device_vector<int> theirs(full_size);
  thrust::device_vector<index_t> count(1);
  const work select = [&] {
    permutation | on(bench.ctx) | gather(table) | where(is_low) | indices() | into(ours);
  };
  const work peer = prepared([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceSelect::If(temporary, bytes, thrust::counting_iterator<int>(0), raw(theirs),
                                 raw(count), full_size,
                                 below_through{raw(table), raw(permutation), 20}, bench.stream());
  });
  select();
  peer();
  bench.require_same(ours.data(), ours.size(), raw(theirs), count[0]);
  bench.time("sluice", select);
  bench.time("cub", peer);
  bench.limit(4.0 * static_cast<double>((2 * full_size) + ours.size()));
}

/// "Other" is an empty launch and a wait.
void until_the_host_has_the_count(row& bench) {
  constexpr int n = 1 << 16;
  const auto items = random_items<float>(n, 100);
  buffer<int> ours(n);
  thrust::device_vector<int> theirs(n);
  thrust::device_vector<index_t> count(1);
  const host_count fetched;
  index_t our_count = 0;
  const work select = [&] {
    items | on(bench.ctx) | where(_1 < 1.0F) | indices() | into(ours);
    our_count = ours.size();
  };
  select();
  for (const work& call :
       cub_indices(raw(items), n, 1.0F, raw(theirs), raw(count), bench.stream())) {
    call();
    bench.require_same(ours.data(), our_count, raw(theirs), fetched(raw(count), bench.stream()));
    bench.time_wall("cub", [&] {
      call();
      fetched(raw(count), bench.stream());
    });
  }
  bench.time_wall("sluice", select);

  kept_allocator allocator;
  const thrust::counting_iterator<int> positions(0);
  bench.time_wall("thrust", [&] {
    thrust::copy_if(thrust::cuda::par_nosync(allocator).on(bench.stream()), positions,
                    positions + n, raw(theirs), below_at<float>{raw(items), 1.0F});
  });
  bench.time_wall("other", [&] {
    do_nothing<<<1, 1, 0, bench.stream()>>>();
    check(cudaStreamSynchronize(bench.stream()));
  });
}

/// CUB writes to memory that is there already, and copies its count out.
void with_the_result_allocated(row& bench, int percent) {
  const auto items = random_items<float>(full_size, 100);
  const auto limit = static_cast<float>(percent);
  thrust::device_vector<index_t> theirs(full_size);
  thrust::device_vector<index_t> count(1);
  const host_count fetched;
  const auto select = [&] {
    return items | on(bench.ctx) | where(_1 < limit) | indices() | to<buffer>();
  };
  const auto ours = select();
  for (const work& call :
       cub_indices(raw(items), full_size, limit, raw(theirs), raw(count), bench.stream())) {
    call();
    bench.require_same(ours.data(), ours.size(), raw(theirs), count[0]);
    bench.time_wall("cub", [&] {
      call();
      fetched(raw(count), bench.stream());
    });
  }
  bench.time_wall("sluice", [&] { select(); });
  bench.limit(static_cast<double>((4 * full_size) + (8 * ours.size())));
}

const bool filter_rows = [] {
  const auto kept = [](int percent) { return ", " + std::to_string(percent) + "% kept"; };
  for (const int percent : {1, 10, 50, 99}) {
    add("indices, float" + kept(percent), [=](row& bench) { headline<float>(bench, percent); });
  }
  for (const int percent : {1, 50}) {
    add("indices, float, lambda" + kept(percent),
        [=](row& bench) { with_a_lambda(bench, percent); });
  }
  add("indices, double" + kept(1), [](row& bench) { headline<double>(bench, 1); });
  add("indices, byte" + kept(1), [](row& bench) { headline<std::uint8_t>(bench, 1); });
  add("unordered indices, byte" + kept(1), unordered_bytes);
  for (const int percent : {1, 50, 99}) {
    add("values, float" + kept(percent), [=](row& bench) {
      const auto items = random_items<float>(full_size, 100);
      values_row(bench, raw(items), full_size, below<float>{static_cast<float>(percent)});
    });
  }
  add("unordered values, int" + kept(50), unordered_values);
  add("indices through a permutation" + kept(20),
      [](row& bench) { through_a_permutation(bench, _1 < 20.0F); });
  add("indices through a permutation, functor" + kept(20),
      [](row& bench) { through_a_permutation(bench, below<float>{20}); });
  add("wall: indices and count of 2^16 floats", until_the_host_has_the_count);
  for (const int percent : {1, 50}) {
    add("wall: 64-bit indices, to<buffer>" + kept(percent),
        [=](row& bench) { with_the_result_allocated(bench, percent); });
  }
  return true;
}();

}  // namespace
}  // namespace bench
