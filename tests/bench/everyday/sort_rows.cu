// Sorts: by a comparison, with a payload, of tuples, and of a few items in a large buffer.
#include <thrust/sort.h>

#include <array>
#include <cmath>
#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

#include "bench/everyday/job.cuh"

namespace bench::everyday::sorts {
namespace {

using namespace sluice;

constexpr int compared_size = 1 << 24;

template <class T, std::strict_weak_order<T, T> Order>
void measure_comparison_sort(row& bench, const array<T>& items, Order order) {
  constexpr int n = compared_size;
  array<T> ours(n);
  array<T> theirs(n);
  const work merge_sort =
      BENCH_CUB(DeviceMergeSort::StableSortKeysCopy, raw(items), raw(theirs), n, order);
  measure(bench, {.sluice = [&] { items | on(bench.ctx) | sort(order) | into(ours); },
                  .peers = {{"DeviceMergeSort", merge_sort}},
                  .compare = [&] { require_same(bench, ours, theirs, n); },
                  .bytes = 2.0 * sizeof(T) * n});
}

struct smaller_magnitude {
  __host__ __device__ bool operator()(float a, float b) const { return fabsf(a) < fabsf(b); }
};

void comparator_row(row& bench) {
  measure_comparison_sort(bench, random_items<float>(compared_size, 1), smaller_magnitude{});
}

struct particle {
  float x, y, z;
  int cell;
};

struct particle_at {
  __host__ __device__ particle operator()(int i) const {
    return {static_cast<float>(i), 0, 0, static_cast<int>(uniform_at{}.bits(i) % (1 << 20))};
  }
};

struct earlier_cell {
  __host__ __device__ bool operator()(const particle& a, const particle& b) const {
    return a.cell < b.cell;
  }
};

void struct_row(row& bench) {
  array<particle> particles(compared_size);
  thrust::tabulate(particles.begin(), particles.end(), particle_at{});
  measure_comparison_sort(bench, particles, earlier_cell{});
}

void descending_row(row& bench) {
  constexpr int n = compared_size;
  const auto items = random_items<float>(n, 1);
  array<float> ours(n);
  array<float> theirs(n);
  const work order =
      BENCH_CUB(DeviceRadixSort::SortKeysDescending, raw(items), raw(theirs), n, 0, 32);
  measure(bench, {.sluice = [&] { items | on(bench.ctx) | sort(_1 > _2) | into(ours); },
                  .peers = {{"DeviceRadixSort", order}},
                  .compare = [&] { require_same(bench, ours, theirs, n); },
                  .bytes = 8.0 * n});
}

struct pack_edge {
  const int* sources;
  const int* targets;
  std::uint64_t* keys;

  __device__ void operator()(int i) const {
    keys[i] = static_cast<std::uint64_t>(sources[i]) << 32 | static_cast<unsigned>(targets[i]);
  }
};

struct unpack_edge {
  const std::uint64_t* keys;
  int* sources;
  int* targets;

  __device__ void operator()(int i) const {
    const std::uint64_t key = keys[i];
    sources[i] = static_cast<int>(key >> 32);
    targets[i] = static_cast<int>(key);
  }
};

/// A list of edges, by source and then by target.
void tuple_row(row& bench) {
  constexpr int n = compared_size;
  const auto sources = random_integers<int>(n, 1 << 20, 1);
  const auto targets = random_integers<int>(n, 1 << 20, 2);
  std::array ours{array<int>(n), array<int>(n)};
  std::array theirs = ours;
  array<std::uint64_t> keys(n);
  array<std::uint64_t> sorted(n);
  const work order = BENCH_CUB(DeviceRadixSort::SortKeys, raw(keys), raw(sorted), n, 0, 64);
  const work by_hand = [&] {
    for_each_position(bench, n, pack_edge{raw(sources), raw(targets), raw(keys)});
    order();
    for_each_position(bench, n, unpack_edge{raw(sorted), raw(theirs[0]), raw(theirs[1])});
  };
  measure(
      bench,
      {.sluice =
           [&] { zip(sources, targets) | on(bench.ctx) | sort() | into(zip(ours[0], ours[1])); },
       .peers = {{"pack, DeviceRadixSort, unpack", by_hand}},
       .compare = [&] { require_same(bench, ours, theirs, n); },
       .bytes = 16.0 * n});
}

/// The keys use their lowest `bits`. The peer is told so, and Sluice is not.
template <std::integral Key>
void pairs_row(row& bench, int bits) {
  constexpr int n = usual_size;
  const auto keys = random_integers<Key>(n, std::uint64_t{1} << bits, 1);
  const auto values = random_integers<int>(n, 1 << 30, 2);
  array<Key> our_keys(n);
  array<Key> their_keys(n);
  array<int> ours(n);
  array<int> theirs(n);
  const work order = BENCH_CUB(DeviceRadixSort::SortPairs, raw(keys), raw(their_keys), raw(values),
                               raw(theirs), n, 0, bits);
  const work compare = [&] {
    require_same(bench, our_keys, their_keys, n);
    require_same(bench, ours, theirs, n);
  };
  measure(bench,
          {.sluice =
               [&] { zip(keys, values) | on(bench.ctx) | sort_by(_1) | into(zip(our_keys, ours)); },
           .peers = {{"DeviceRadixSort with end_bit", order}},
           .compare = compare,
           .bytes = 2.0 * (sizeof(Key) + sizeof(int)) * n});
}

struct gather_three {
  const int* order;
  cuda::std::array<const float*, 3> in;
  cuda::std::array<float*, 3> out;

  __device__ void operator()(int i) const {
    const int from = order[i];
    const cuda::std::array<float, 3> cells{in[0][from], in[1][from], in[2][from]};
    for (int column = 0; column < 3; ++column) out[column][i] = cells[column];
  }
};

/// A key and three columns.
void table_row(row& bench) {
  constexpr int n = usual_size;
  const auto keys = random_integers<int>(n, std::uint64_t{1} << 31);
  const std::array in{random_items<float>(n, 1, {2}), random_items<float>(n, 1, {3}),
                      random_items<float>(n, 1, {4})};
  std::array ours{array<float>(n), array<float>(n), array<float>(n)};
  std::array theirs = ours;
  array<int> our_keys(n);
  array<int> their_keys(n);

  const array<int> numbers(positions, positions + n);
  array<int> order(n);
  const work argsort = BENCH_CUB(DeviceRadixSort::SortPairs, raw(keys), raw(their_keys),
                                 raw(numbers), raw(order), n, 0, 32);
  const work by_gather = [&] {
    argsort();
    for_each_position(bench, n,
                      gather_three{raw(order),
                                   {raw(in[0]), raw(in[1]), raw(in[2])},
                                   {raw(theirs[0]), raw(theirs[1]), raw(theirs[2])}});
  };
  int column = 0;
  const work sort_column = BENCH_CUB(DeviceRadixSort::SortPairs, raw(keys), raw(their_keys),
                                     raw(in[column]), raw(theirs[column]), n, 0, 32);
  const work by_columns = [&] {
    for (column = 0; column < 3; ++column) sort_column();
  };
  const auto sorted = zip(keys, in[0], in[1], in[2]) | on(bench.ctx) | sort_by(_1);
  const work compare = [&] {
    require_same(bench, our_keys, their_keys, n);
    require_same(bench, ours, theirs, n);
  };
  measure(bench, {.sluice = [&] { sorted | into(zip(our_keys, ours[0], ours[1], ours[2])); },
                  .peers = {{"DeviceRadixSort of positions, a gather", by_gather},
                            {"DeviceRadixSort for each column", by_columns}},
                  .compare = compare,
                  .bytes = 32.0 * n});
}

/// Only the device knows that the buffer is nearly empty.
void short_row(row& bench) {
  int n = 1000;
  const auto few = random_items<float>(n, 1);
  buffer<float> items(usual_size);
  few | on(bench.ctx) | into(items);
  device_count length;
  check(cudaMemcpy(length.data(), &n, sizeof(n), cudaMemcpyHostToDevice));
  buffer<float> ours(usual_size);
  array<float> theirs(n);
  const work order = BENCH_CUB(DeviceRadixSort::SortKeys, raw(few), raw(theirs), n, 0, 32);
  const work by_hand = [&] {
    n = length.read(bench);
    order();
  };
  measure(bench, {.sluice = [&] { items | on(bench.ctx) | sort() | into(ours); },
                  .peers = {{"a wait, DeviceRadixSort", by_hand}},
                  .compare = [&] { require_same(bench, ours, theirs, n); },
                  .bytes = 8.0 * n});
}

void merge_row(row& bench) {
  constexpr int n = usual_size;
  auto left = random_integers<int>(n / 2, n, 1);
  auto right = random_integers<int>(n / 2, n, 2);
  thrust::sort(left.begin(), left.end());
  thrust::sort(right.begin(), right.end());
  array<int> ours(n);
  array<int> theirs(n);
  const work merge = BENCH_CUB(DeviceMerge::MergeKeys, raw(left), n / 2, raw(right), n / 2,
                               raw(theirs), cuda::std::less<>{});
  measure(bench, {.sluice = [&] { merged(left, right) | on(bench.ctx) | into(ours); },
                  .peers = {{"DeviceMerge", merge}},
                  .compare = [&] { require_same(bench, ours, theirs, n); },
                  .bytes = 8.0 * n});
}

[[maybe_unused]] const bool has_rows = [] {
  add("sort_comparator", comparator_row);
  add("sort_struct_comparator", struct_row);
  add("sort_placeholder_greater", descending_row);
  add("sort_tuple_keys", tuple_row);
  add("sort_pairs_32_32", pairs_row<int>, 31);
  add("sort_pairs_keys_under_256", pairs_row<int>, 8);
  add("sort_pairs_64_32", pairs_row<long long>, 63);
  add("sort_pairs_64_keys_under_2e24", pairs_row<long long>, 24);
  add("sort_zip_of_4", table_row);
  add("sort_1000_of_2e26", short_row);
  add("merge", merge_row);
  return true;
}();

}  // namespace
}  // namespace bench::everyday::sorts
