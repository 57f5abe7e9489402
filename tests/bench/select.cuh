// The rows of a stored filter: Sluice, the best CUB call, Thrust, and one atomic a match.
#pragma once

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sort.h>

#include <concepts>
#include <cub/device/device_select.cuh>
#include <vector>

#include "bench/harness.cuh"

namespace bench {

template <class T>
struct below {
  T limit;

  __host__ __device__ bool operator()(const T& value) const { return value < limit; }
};

template <class T, class Index = int>
struct below_at {
  const T* data;
  T limit;

  __host__ __device__ bool operator()(Index position) const { return data[position] < limit; }
};

/// Keeps Thrust's temporary storage between calls, which is Thrust at its best.
class kept_allocator {
 public:
  using value_type = char;

  char* allocate(std::ptrdiff_t bytes) {
    if (storage_.size() < static_cast<std::size_t>(bytes)) storage_.resize(bytes);
    return raw(storage_);
  }
  static void deallocate(char* /*block*/, std::size_t /*bytes*/) {}

 private:
  thrust::device_vector<char> storage_;
};

/// Fetches a count through pinned memory, which is the quickest copy.
class host_count {
 public:
  host_count() { check(cudaMallocHost(&pinned_, sizeof(index_t))); }
  host_count(const host_count&) = delete;
  host_count& operator=(const host_count&) = delete;
  ~host_count() { cudaFreeHost(pinned_); }

  index_t operator()(const index_t* count, cudaStream_t stream) const {
    check(cudaMemcpyAsync(pinned_, count, sizeof(index_t), cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    return *pinned_;
  }

 private:
  index_t* pinned_ = nullptr;
};

/// CUB's two ways to select indices. Each leaves them in `out`, and their number in `count`.
template <class T, class Index>
std::vector<work> cub_indices(const T* data, index_t n, T limit, Index* out, index_t* count,
                              cudaStream_t stream) {
  const thrust::counting_iterator<Index> positions(0);
  return {prepared([=](void* temporary, std::size_t& bytes) {
            return cub::DeviceSelect::If(temporary, bytes, positions, out, count, n,
                                         below_at<T, Index>{data, limit}, stream);
          }),
          prepared([=](void* temporary, std::size_t& bytes) {
            return cub::DeviceSelect::FlaggedIf(temporary, bytes, positions, data, out, count, n,
                                                below<T>{limit}, stream);
          })};
}

template <std::integral T>
void sort_on_device(T* items, index_t n) {
  thrust::sort(thrust::device, items, items + n);
}

enum class order : bool { kept, any };

/// Times `ours(buffer)` beside CUB, and gives the number of indices.
template <class Index = int, class T, class Ours>
index_t compare_indices(row& bench, const T* data, index_t n, T limit, const Ours& ours,
                        order result = order::kept) {
  sluice::buffer<Index> our_hits(n);
  thrust::device_vector<Index> hits(n);
  thrust::device_vector<index_t> count(1);
  ours(our_hits);
  if (result == order::any) sort_on_device(our_hits.data(), our_hits.size());
  for (const work& call : cub_indices(data, n, limit, raw(hits), raw(count), bench.stream())) {
    call();
    bench.require_same(our_hits.data(), our_hits.size(), raw(hits), count[0]);
    bench.time("cub", call);
  }
  bench.time("sluice", [&] { ours(our_hits); });
  bench.limit(static_cast<double>((n * sizeof(T)) + (our_hits.size() * sizeof(Index))));
  return our_hits.size();
}

template <class T>
void indices_row(row& bench, const T* data, index_t n, T limit) {
  using namespace sluice;
  compare_indices(bench, data, n, limit, [&](buffer<int>& hits) {
    device_span(data, n) | on(bench.ctx) | where(_1 < limit) | indices() | into(hits);
  });
}

template <class T, class Pred>
void values_row(row& bench, const T* data, index_t n, Pred pred) {
  using namespace sluice;
  buffer<T> ours(n);
  thrust::device_vector<T> theirs(n);
  thrust::device_vector<index_t> count(1);
  const work select = [&] { device_span(data, n) | on(bench.ctx) | where(pred) | into(ours); };
  const work peer = prepared([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceSelect::If(temporary, bytes, data, raw(theirs), raw(count), n, pred,
                                 bench.stream());
  });
  select();
  peer();
  bench.require_same(ours.data(), ours.size(), raw(theirs), count[0]);
  bench.time("sluice", select);
  bench.time("cub", peer);
  bench.limit(static_cast<double>((n + ours.size()) * sizeof(T)));
}

}  // namespace bench
