// Sorts and ranks inside each group, windows, joint reductions and shuffles.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/random.h>
#include <thrust/shuffle.h>
#include <thrust/sort.h>
#include <array>
#include <functional>

#include <algorithm>
#include <cmath>
#include <cub/device/device_for.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <string>
#include <vector>

#include "bench/harness.cuh"

namespace bench {
namespace {

using namespace sluice;
using floats = thrust::device_vector<float>;
using ints = thrust::device_vector<int>;

constexpr int batch_items = 1 << 26;

/// CUB's stable sort of each segment, with the items' positions.
class cub_segmented_sort {
 public:
  cub_segmented_sort(const floats& keys, const ints& starts, bool descending, cudaStream_t stream)
      : sorted(keys.size()),
        order(keys.size()),
        positions_(thrust::counting_iterator<int>(0),
                   thrust::counting_iterator<int>(static_cast<int>(keys.size()))),
        sort_(prepared([&, descending, stream, this](void* temporary, std::size_t& bytes) {
          using peer = cub::DeviceSegmentedSort;
          const auto pairs = [&](auto... arguments) {
            return descending ? peer::StableSortPairsDescending(temporary, bytes, arguments...)
                              : peer::StableSortPairs(temporary, bytes, arguments...);
          };
          return pairs(raw(keys), raw(sorted), raw(positions_), raw(order), std::ssize(keys),
                       std::ssize(starts) - 1, raw(starts), raw(starts) + 1, stream);
        })) {}

  void operator()() const { sort_(); }

  floats sorted;
  ints order;

 private:
  ints positions_;
  work sort_;
};

ints row_starts(int height, int width) {
  std::vector<int> starts(height + 1);
  for (int row = 0; row <= height; ++row) starts[row] = row * width;
  return starts;
}

template <class Groups>
void compare_sorts(row& bench, const floats& keys, const ints& starts, const Groups& groups) {
  const index_t n = std::ssize(keys);
  const cub_segmented_sort theirs(keys, starts, false, bench.stream());
  buffer<int> order(n);
  buffer<float> sorted(n);
  const work ours = [&] {
    groups | on(bench.ctx) | each(sort()) | with_indices() | into(zip(order, sorted));
  };
  ours();
  theirs();
  bench.require_same(order.data(), order.size(), raw(theirs.order), n);
  bench.require_same(sorted.data(), n, raw(theirs.sorted), n);
  bench.time("sluice", ours);
  bench.time("cub", std::cref(theirs));
  bench.limit(12.0 * static_cast<double>(n));
}

void sort_rows_row(row& bench, int height, int width) {
  const floats keys = random_items<float>(index_t{height} * width, 1);
  compare_sorts(bench, keys, row_starts(height, width), rows(matrix(keys, height, width)));
}

/// Sizes are even in [0, 2 * mean), but for a first segment of `huge` items.
void sort_segments_row(row& bench, int mean, int huge) {
  constexpr int n = batch_items / 4;
  std::vector<int> edges{0, huge};
  while (edges.back() < n) {
    const auto size = static_cast<int>(uniform_at{}(std::ssize(edges)) * 2 * mean);
    edges.push_back(std::min(edges.back() + size, n));
  }
  const floats keys = random_items<float>(n, 1);
  const ints starts(edges);
  compare_sorts(bench, keys, starts, segments(keys, starts));
}

struct keep_first_columns {
  const int* order;
  int width;
  int k;
  int* out;

  __device__ void operator()(int i) const { out[i] = order[(i / k * width) + (i % k)]; }
};

/// The toolkit's CUB has no batched top-k, so its column is a sort of each row.
void top_k_rows_row(row& bench, int height, int width, int k, double spread) {
  const floats keys = random_items<float>(index_t{height} * width, spread);
  const ints starts = row_starts(height, width);
  const cub_segmented_sort order(keys, starts, true, bench.stream());
  ints their_best(height * k);
  ints our_best(height * k);
  floats values(height * k);
  const work theirs = [&] {
    order();
    check(cub::DeviceFor::Bulk(height * k,
                               keep_first_columns{raw(order.order), width, k, raw(their_best)},
                               bench.stream()));
  };
  const work ours = [&] {
    rows(matrix(keys, height, width)) | on(bench.ctx) | each(top_k(k)) | with_indices() |
        into(zip(our_best, values));
  };
  ours();
  theirs();
  bench.require_same(raw(our_best), height * k, raw(their_best), height * k);
  bench.time("sluice", ours);
  bench.time("cub", theirs);
  bench.limit((4.0 * width + 8.0 * k) * height);
}

void median_row(row& bench) {
  const floats keys = random_items<float>(batch_items, 1);
  floats sorted(batch_items);
  scalar<float> median;
  const work theirs = prepared([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(temporary, bytes, raw(keys), raw(sorted), batch_items, 0,
                                          32, bench.stream());
  });
  const work ours = [&] { keys | on(bench.ctx) | quantile(0.5, 0.0F).into(median); };
  ours();
  theirs();
  bench.require_same(median.data(), 1, raw(sorted) + ((batch_items - 1) / 2), 1);
  bench.time("sluice", ours);
  bench.time("cub", theirs);
  bench.limit(4.0 * batch_items);
}

/// "Other" is one `sum()`. The items are even in [0, 1), so the answers are known.
void joint_reduction_row(row& bench, bool is_variance) {
  const floats items = random_items<float>(batch_items, 1);
  scalar<float> least;
  scalar<float> most;
  scalar<float> total;
  scalar<double> spread;
  const work extremes = [&] {
    items | on(bench.ctx) |
        reduce_all(sluice::min(0.0F), sluice::max(0.0F), sum()).into(least, most, total);
  };
  const work moments = [&] { items | on(bench.ctx) | variance().into(spread); };
  extremes();
  moments();
  row::require(least.get() < 1e-5 && most.get() > 1 - 1e-5 &&
                   std::abs((double{total.get()} / batch_items) - 0.5) < 1e-3 &&
                   std::abs(spread.get() - (1.0 / 12)) < 1e-4,
               "the results are not those of even draws");
  bench.time("sluice", is_variance ? moments : extremes);
  bench.time("other", [&] { items | on(bench.ctx) | sum().into(total); });
  bench.limit(4.0 * batch_items);
}

struct loop_over_window {
  const float* items;
  int width;
  bool adds;
  float* out;

  __device__ void operator()(int first) const {
    float result = items[first];
    for (int i = first + 1; i < first + width; ++i) {
      result = adds ? result + items[i] : fmaxf(result, items[i]);
    }
    out[first] = result;
  }
};

/// Small whole numbers keep the sums exact. The peer is a loop for each window.
void windows_row(row& bench, int width, bool adds) {
  const floats items(random_items<int>(batch_items, 1000));
  const int count = batch_items - width + 1;
  floats our_results(count);
  floats their_results(count);
  const work ours = [&] {
    const auto all = windows(items, width) | on(bench.ctx);
    adds ? all | each(sum()) | into(our_results) : all | each(sluice::max()) | into(our_results);
  };
  const work theirs = [&] {
    check(cub::DeviceFor::Bulk(count, loop_over_window{raw(items), width, adds, raw(their_results)},
                               bench.stream()));
  };
  ours();
  theirs();
  bench.require_same(raw(our_results), count, raw(their_results), count);
  bench.time("sluice", ours);
  bench.time("cub", theirs);
  bench.limit(8.0 * batch_items);
}

/// The two orders differ, so both are sorted before they are compared. Thrust waits.
void shuffle_row(row& bench) {
  const floats items = random_items<float>(batch_items, 1);
  floats ours(batch_items);
  floats theirs(batch_items);
  const work by_sluice = [&] {
    items | on(bench.ctx) | shuffle(1) | into(ours);
    bench.ctx.sync();
  };
  const work by_thrust = [&] {
    thrust::shuffle_copy(items.begin(), items.end(), theirs.begin(),
                         thrust::default_random_engine());
  };
  by_sluice();
  by_thrust();
  thrust::sort(ours.begin(), ours.end());
  thrust::sort(theirs.begin(), theirs.end());
  bench.require_same(raw(ours), batch_items, raw(theirs), batch_items);
  bench.time_wall("sluice", by_sluice, 15);
  bench.time_wall("thrust", by_thrust, 15);
  bench.limit(8.0 * batch_items);
}

const bool batch_rows = [] {
  using std::to_string;
  const auto shape = [](int height, int width) {
    return to_string(height) + " x " + to_string(width);
  };
  for (const auto& [height, width, k] :
       {std::array{64, 131'072, 50}, {256, 262'144, 256}, {4096, 4096, 32}, {1 << 18, 256, 8}}) {
    const std::string name = "batches: top " + to_string(k) + " of " + shape(height, width);
    add(name, top_k_rows_row, height, width, k, 1.0);
    add(name + ", all equal", top_k_rows_row, height, width, k, 0.0);
  }
  add("batches: sort " + shape(1 << 20, 32), sort_rows_row, 1 << 20, 32);
  add("batches: sort " + shape(1 << 18, 256), sort_rows_row, 1 << 18, 256);
  for (const int width : {2, 3, 7, 33, 100, 257, 1000, 4096, 4097, 10'001, 65'537, 1 << 20}) {
    const int height = batch_items / 4 / width;
    add("batches: sort " + shape(height, width), sort_rows_row, height, width);
  }
  for (const int mean : {8, 200, 5000}) {
    add("batches: sort segments of about " + to_string(mean), sort_segments_row, mean, 0);
  }
  add("batches: sort one huge segment and a million tiny", sort_segments_row, 8, 1 << 23);
  add("batches: quantile", median_row);
  add("batches: reduce_all of min, max and sum", joint_reduction_row, false);
  add("batches: variance", joint_reduction_row, true);
  for (const int width : {8, 100, 4096}) {
    add("batches: max of windows of " + to_string(width), windows_row, width, false);
    add("batches: sum of windows of " + to_string(width), windows_row, width, true);
  }
  add("batches: wall: shuffle", shuffle_row);
  return true;
}();

}  // namespace
}  // namespace bench
