// Runs and groups beside hand-written CUB. The values are small whole numbers, so that every sum is
// exact in any order, and results can be compared byte for byte.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstddef>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <string>
#include <vector>

#include "harness.cuh"

namespace {

namespace sl = sluice;
using bench::full_size;
using bench::raw;
using sl::_1;
using sl::_2;
using sl::index_t;

constexpr int cub_items = static_cast<int>(full_size);

/// Ones, a 32nd of the time, and else zeros: the total of all stays under 2^24.
thrust::device_vector<float> sparse_ones() {
  thrust::device_vector<float> values = bench::random_items<float>(full_size, 32, {.seed = 2});
  values | sl::transform(_1 < 1.0F) | sl::into(values);
  bench::check(cudaDeviceSynchronize());
  return values;
}

/// Runs of random lengths, with the given mean.
thrust::device_vector<int> keys_in_runs(index_t mean) {
  const auto draws = bench::random_items<float>(full_size, static_cast<double>(mean));
  return draws | sl::transform(_1 < 1.0F) | sl::inclusive_scan() |
         sl::to<thrust::device_vector<int>>();
}

struct own_plus {
  __host__ __device__ float operator()(float a, float b) const { return a + b; }
};

template <class Stage, class Op>
void reduce_runs(bench::row& row, index_t mean, const Stage& stage, Op op) {
  const auto keys = keys_in_runs(mean);
  const auto values = sparse_ones();
  thrust::device_vector<int> our_keys(full_size);
  thrust::device_vector<int> their_keys(full_size);
  thrust::device_vector<float> our_totals(full_size);
  thrust::device_vector<float> their_totals(full_size);
  thrust::device_vector<int> counts(2);
  bench::check(cudaDeviceSynchronize());

  const bench::work ours = [&] {
    sl::zip(keys, values) | stage | sl::on(row.ctx) |
        sl::into(sl::zip(our_keys, our_totals), raw(counts));
  };
  const bench::work theirs = bench::prepared([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(temporary, bytes, raw(keys), raw(their_keys), raw(values),
                                          raw(their_totals), raw(counts) + 1, op, cub_items,
                                          row.stream());
  });
  ours();
  theirs();
  row.ctx.sync();
  const index_t runs = counts[1];
  row.require_same(raw(our_keys), counts[0], raw(their_keys), runs);
  row.require_same(raw(our_totals), counts[0], raw(their_totals), runs);
  row.limit(8.0 * static_cast<double>(full_size + runs));
  row.time("sluice", ours);
  row.time("cub", theirs);
}

void scan_runs(bench::row& row, index_t mean) {
  const auto keys = keys_in_runs(mean);
  const auto values = sparse_ones();
  thrust::device_vector<float> our_totals(full_size);
  thrust::device_vector<float> their_totals(full_size);
  bench::check(cudaDeviceSynchronize());

  const bench::work ours = [&] {
    sl::zip(keys, values) | sl::scan_by_key() | sl::transform(_2) | sl::on(row.ctx) |
        sl::into(our_totals);
  };
  const bench::work theirs = bench::prepared([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSumByKey(temporary, bytes, raw(keys), raw(values),
                                              raw(their_totals), cub_items, cuda::std::equal_to<>{},
                                              row.stream());
  });
  ours();
  theirs();
  row.require_same(raw(our_totals), full_size, raw(their_totals), full_size);
  row.limit(12.0 * full_size);
  row.time("sluice", ours);
  row.time("cub", theirs);
}

/// Groups of random sizes with the given mean, and then `huge` equal groups, which take half of the
/// items if there are any.
thrust::device_vector<int> group_offsets(index_t mean, index_t huge) {
  const index_t small_items = huge == 0 ? full_size : full_size / 2;
  const auto draws =
      bench::random_items<float>(small_items / mean, 2.0 * static_cast<double>(mean));
  std::vector<int> offsets = draws | sl::transform(_1 + 0.5F) | sl::cast<int>() | sl::offsets() |
                             sl::where(_1 < small_items) | sl::cast<int>() | sl::to<std::vector>();
  for (index_t i = 0; i < huge; ++i) {
    offsets.push_back(static_cast<int>(small_items + (i * small_items / huge)));
  }
  offsets.push_back(cub_items);
  return offsets;
}

void sum_segments(bench::row& row, index_t mean, index_t huge) {
  const auto values = sparse_ones();
  const auto offsets = group_offsets(mean, huge);
  const auto groups = static_cast<index_t>(offsets.size()) - 1;
  thrust::device_vector<float> our_totals(groups);
  thrust::device_vector<float> their_totals(groups);
  bench::check(cudaDeviceSynchronize());

  const bench::work ours = [&] {
    sl::segments(values, offsets) | sl::each(sl::sum()) | sl::on(row.ctx) | sl::into(our_totals);
  };
  const bench::work theirs = bench::prepared([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(temporary, bytes, raw(values), raw(their_totals), groups,
                                           raw(offsets), raw(offsets) + 1, row.stream());
  });
  ours();
  theirs();
  row.require_same(raw(our_totals), groups, raw(their_totals), groups);
  row.limit((4.0 * full_size) + (8.0 * static_cast<double>(groups)));
  row.time("sluice", ours);
  row.time("cub", theirs);
}

/// CUB has no call for columns, so it gets the segments of a transposing iterator.
struct down_columns {
  const float* data;
  int rows;
  int cols;

  __host__ __device__ float operator()(int i) const { return data[(i % rows * cols) + (i / rows)]; }
};

void sum_columns(bench::row& row, int cols) {
  const auto values = sparse_ones();
  const int rows = cub_items / cols;
  const thrust::device_vector<int> offsets = sl::iota(cols + 1) | sl::transform(_1 * rows);
  thrust::device_vector<float> our_totals(cols);
  thrust::device_vector<float> their_totals(cols);
  bench::check(cudaDeviceSynchronize());

  const bench::work ours = [&] {
    sl::columns(sl::matrix(values, rows, cols)) | sl::each(sl::sum()) | sl::on(row.ctx) |
        sl::into(our_totals);
  };
  const auto by_column = thrust::make_transform_iterator(thrust::counting_iterator<int>(0),
                                                         down_columns{raw(values), rows, cols});
  const bench::work theirs = bench::prepared([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(temporary, bytes, by_column, raw(their_totals), cols,
                                           raw(offsets), raw(offsets) + 1, row.stream());
  });
  ours();
  theirs();
  row.require_same(raw(our_totals), cols, raw(their_totals), cols);
  row.limit(4.0 * (static_cast<double>(rows) + 1) * cols);
  row.time("sluice", ours);
  row.time("cub", theirs);
}

bool add_group_rows() {
  for (const index_t mean : {4, 16, 256, 1 << 20}) {
    const std::string runs = "runs of " + std::to_string(mean);
    bench::add("reduce_by_key, " + runs, [=](bench::row& row) {
      reduce_runs(row, mean, sl::reduce_by_key(), cuda::std::plus<>{});
    });
    bench::add("reduce_by_key, maximum, " + runs, [=](bench::row& row) {
      reduce_runs(row, mean, sl::reduce_by_key(cuda::maximum<>{}), cuda::maximum<>{});
    });
    bench::add("reduce_by_key, a user's op, " + runs, [=](bench::row& row) {
      reduce_runs(row, mean, sl::reduce_by_key(own_plus{}), own_plus{});
    });
  }
  bench::add("scan_by_key, runs of 256", [](bench::row& row) { scan_runs(row, 256); });
  for (const index_t mean : {8, 128, 1 << 13, 1 << 23}) {
    bench::add("each sum, groups of " + std::to_string(mean),
               [=](bench::row& row) { sum_segments(row, mean, 0); });
  }
  bench::add("each sum, skewed groups", [](bench::row& row) { sum_segments(row, 8, 4); });
  bench::add("each sum, 1000 columns", [](bench::row& row) { sum_columns(row, 1000); });
  return true;
}

const bool group_rows_added = add_group_rows();

}  // namespace
