// Argsort, top-k, histogram and partition, beside hand-written CUB.
#include <thrust/reverse.h>

#include <algorithm>
#include <cub/device/device_for.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <vector>

#include "bench/harness.cuh"

namespace bench {
namespace {

using namespace sluice;

constexpr int ranked_items = static_cast<int>(full_size);

struct number_positions {
  int* positions;

  __device__ void operator()(int i) const { positions[i] = i; }
};

/// Numbers the positions and sorts them by key, as a hand-written argsort does.
class cub_argsort {
 public:
  cub_argsort(const float* keys, bool descending, cudaStream_t stream)
      : stream_(stream), sort_(prepared([=, this](void* temporary, std::size_t& bytes) {
          const auto pairs = [&](auto... arguments) {
            return descending
                       ? cub::DeviceRadixSort::SortPairsDescending(temporary, bytes, arguments...)
                       : cub::DeviceRadixSort::SortPairs(temporary, bytes, arguments...);
          };
          return pairs(keys, raw(sorted_), raw(positions_), raw(order_), ranked_items, 0, 32,
                       stream);
        })) {}

  void operator()() {
    check(cub::DeviceFor::Bulk(ranked_items, number_positions{raw(positions_)}, stream_));
    sort_();
  }

  void sort_alone() const { sort_(); }
  [[nodiscard]] const int* order() const { return raw(order_); }

 private:
  thrust::device_vector<float> sorted_ = thrust::device_vector<float>(ranked_items);
  thrust::device_vector<int> positions_ = thrust::device_vector<int>(ranked_items);
  thrust::device_vector<int> order_ = thrust::device_vector<int>(ranked_items);
  cudaStream_t stream_;
  work sort_;
};

/// "other" is CUB's sort without the numbering.
void argsort_row(row& bench) {
  const auto items = random_items<float>(ranked_items, 1);
  thrust::device_vector<int> order(ranked_items);
  const work ours = [&] { items | on(bench.ctx) | sort() | indices() | into(order); };
  cub_argsort peer(raw(items), false, bench.stream());
  ours();
  peer();
  bench.require_same(raw(order), ranked_items, peer.order(), ranked_items);
  bench.time("sluice", ours);
  bench.time("cub", [&] { peer(); });
  bench.time("other", [&] { peer.sort_alone(); });
}

/// CCCL 3.0 has no DeviceTopK, so the peer sorts everything.
void top_k_row(row& bench, double scale) {
  constexpr index_t k = 100;
  const auto items = random_items<float>(ranked_items, scale);
  thrust::device_vector<int> best(k);
  const work ours = [&] { items | on(bench.ctx) | top_k(k) | indices() | into(best); };
  cub_argsort peer(raw(items), true, bench.stream());
  ours();
  peer();
  bench.require_same(raw(best), k, peer.order(), k);
  bench.time("sluice", ours);
  bench.time("cub", [&] { peer(); });
  bench.limit(static_cast<double>(full_size * sizeof(float)));
}

/// Both end with the counts on the host. A power of two of bins keeps CUB's edges exact too.
void histogram_row(row& bench, int bins, double scale) {
  const auto items = random_items<float>(ranked_items, scale);
  std::vector<index_t> our_counts;
  const work ours = [&] { our_counts = items | on(bench.ctx) | histogram(bins, 0.0F, 1.0F); };

  thrust::device_vector<int> on_device(bins);
  std::vector<int> counts(bins);
  const work count_on_device = prepared([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(temporary, bytes, raw(items), raw(on_device),
                                               bins + 1, 0.0F, 1.0F, ranked_items, bench.stream());
  });
  const work peer = [&] {
    count_on_device();
    check(cudaMemcpyAsync(counts.data(), raw(on_device), sizeof(int) * counts.size(),
                          cudaMemcpyDeviceToHost, bench.stream()));
    check(cudaStreamSynchronize(bench.stream()));
  };
  ours();
  peer();
  row::require(std::ranges::equal(our_counts, counts), "the counts differ");
  bench.time_wall("sluice", ours);
  bench.time_wall("cub", peer);
  bench.limit(static_cast<double>(full_size * sizeof(float)));
}

struct under_half {
  __host__ __device__ bool operator()(float value) const { return value < 0.5F; }
};

/// CUB leaves the rest in reverse, and is not charged for turning it round.
void partition_row(row& bench) {
  const auto items = random_items<float>(ranked_items, 1);
  buffer<float> kept(ranked_items);
  buffer<float> rest(ranked_items);
  const work ours = [&] { items | on(bench.ctx) | partition_into(under_half{}, kept, rest); };

  thrust::device_vector<float> both(ranked_items);
  thrust::device_vector<int> selected(1);
  const work peer = prepared([&](void* temporary, std::size_t& bytes) {
    return cub::DevicePartition::If(temporary, bytes, raw(items), raw(both), raw(selected),
                                    ranked_items, under_half{}, bench.stream());
  });
  ours();
  peer();
  const int split = selected[0];
  thrust::reverse(both.begin() + split, both.end());
  bench.require_same(kept.data(), kept.size(), raw(both), split);
  bench.require_same(rest.data(), rest.size(), raw(both) + split, ranked_items - split);
  bench.time("sluice", ours);
  bench.time("cub", peer);
  bench.limit(static_cast<double>(2 * full_size * sizeof(float)));
}

[[maybe_unused]] const bool has_ranking_rows = [] {
  add("argsort/float", argsort_row);
  add("top_100/float", [](row& bench) { top_k_row(bench, 1); });
  add("top_100/all_equal", [](row& bench) { top_k_row(bench, 0); });
  add("histogram/256_bins", [](row& bench) { histogram_row(bench, 256, 1); });
  add("histogram/one_crowded_bin", [](row& bench) { histogram_row(bench, 256, 0); });
  add("histogram/4096_bins", [](row& bench) { histogram_row(bench, 4096, 1); });
  add("partition_into/float", partition_row);
  return true;
}();

}  // namespace
}  // namespace bench
