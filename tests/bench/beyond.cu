// Maps, reductions, scans, expand and chains: where the facade must cost nothing, or win.
#include <thrust/binary_search.h>

#include <array>
#include <cstdint>
#include <cub/device/device_for.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_transform.cuh>

#include "bench/select.cuh"

namespace bench {
namespace {

using namespace sluice;

/// Runs both, checks that they wrote the same, and times them.
template <class T>
void compare(row& bench, const work& ours, const thrust::device_vector<T>& our_result,
             const work& peer, const thrust::device_vector<T>& their_result) {
  ours();
  peer();
  bench.require_same(raw(our_result), our_result.size(), raw(their_result), their_result.size());
  bench.time("sluice", ours);
  bench.time("cub", peer);
}

struct twice_plus_one {
  __host__ __device__ float operator()(float value) const { return (2 * value) + 1; }
};

void transform_floats(row& bench) {
  const auto items = random_items<float>(full_size, 1);
  thrust::device_vector<float> ours(full_size);
  thrust::device_vector<float> theirs(full_size);
  const work peer = [&] {
    check(cub::DeviceTransform::Transform(raw(items), raw(theirs), full_size, twice_plus_one{},
                                          bench.stream()));
  };
  compare(
      bench, [&] { items | on(bench.ctx) | transform(twice_plus_one{}) | into(ours); }, ours, peer,
      theirs);
  bench.limit(8.0 * full_size);
}

struct add_at {
  const float* a;
  const float* b;
  float* out;

  __device__ void operator()(index_t i) const { out[i] = a[i] + b[i]; }
};

/// "Other" is cub::DeviceFor.
void add_two_arrays(row& bench) {
  const auto a = random_items<float>(full_size, 1);
  const auto b = random_items<float>(full_size, 1, {.seed = 2});
  thrust::device_vector<float> ours(full_size);
  thrust::device_vector<float> theirs(full_size);
  const work peer = [&] {
    check(cub::DeviceTransform::Transform(cuda::std::make_tuple(raw(a), raw(b)), raw(theirs),
                                          full_size, cuda::std::plus<>{}, bench.stream()));
  };
  compare(
      bench, [&] { zip(a, b) | on(bench.ctx) | transform(_1 + _2) | into(ours); }, ours, peer,
      theirs);
  bench.time("other", [&] {
    check(cub::DeviceFor::Bulk(full_size, add_at{raw(a), raw(b), raw(theirs)}, bench.stream()));
  });
  bench.limit(12.0 * full_size);
}

template <class Input, class Lift>
work cub_sum(row& bench, Input input, Lift lift, thrust::device_vector<std::int64_t>& out) {
  return prepared([=, &bench, &out](void* temporary, std::size_t& bytes) {
    return cub::DeviceReduce::TransformReduce(temporary, bytes, input, raw(out),
                                              static_cast<int>(full_size), cuda::std::plus<>{},
                                              lift, std::int64_t{0}, bench.stream());
  });
}

struct if_over_half {
  __host__ __device__ std::int64_t operator()(int value) const { return value > 50 ? value : 0; }
};

void filtered_sum(row& bench) {
  const auto items = random_items<int>(full_size, 100);
  thrust::device_vector<std::int64_t> ours(1);
  thrust::device_vector<std::int64_t> theirs(1);
  compare(
      bench, [&] { items | on(bench.ctx) | where(_1 > 50) | sum().into(ours); }, ours,
      cub_sum(bench, raw(items), if_over_half{}, theirs), theirs);
  bench.limit(4.0 * full_size);
}

struct is_forecast {
  __host__ __device__ bool operator()(int day, int discount, int quantity, int /*price*/) const {
    return day >= 730 && day < 1095 && discount >= 5 && discount <= 7 && quantity < 24;
  }
};

struct revenue_at {
  const int* day;
  const int* discount;
  const int* quantity;
  const int* price;

  __host__ __device__ std::int64_t operator()(int i) const {
    return is_forecast{}(day[i], discount[i], quantity[i], 0) ? price[i] * discount[i] : 0;
  }
};

void query_six(row& bench) {
  const auto day = random_items<int>(full_size, 2557);
  const auto discount = random_items<int>(full_size, 11, {.seed = 2});
  const auto quantity = random_items<int>(full_size, 50, {.seed = 3});
  const auto price = random_items<int>(full_size, 100000, {.seed = 4});
  thrust::device_vector<std::int64_t> ours(1);
  thrust::device_vector<std::int64_t> theirs(1);
  const work query = [&] {
    zip(day, discount, quantity, price) | on(bench.ctx) | where(is_forecast{}) |
        transform(_4 * _2) | sum().into(ours);
  };
  const revenue_at revenue{raw(day), raw(discount), raw(quantity), raw(price)};
  compare(bench, query, ours, cub_sum(bench, thrust::counting_iterator<int>(0), revenue, theirs),
          theirs);
  bench.limit(12.0 * full_size);
}

void scan_64_bits(row& bench) {
  const auto items = random_items<std::int64_t>(full_size, 100);
  thrust::device_vector<std::int64_t> ours(full_size);
  thrust::device_vector<std::int64_t> theirs(full_size);
  const work peer = prepared([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(temporary, bytes, raw(items), raw(theirs),
                                         static_cast<int>(full_size), bench.stream());
  });
  compare(
      bench, [&] { items | on(bench.ctx) | inclusive_scan() | into(ours); }, ours, peer, theirs);
  bench.limit(16.0 * full_size);
}

struct search_parent {
  const int* ends;
  int parents;
  int* out;

  __device__ void operator()(int i) const {
    out[i] = static_cast<int>(thrust::upper_bound(thrust::seq, ends, ends + parents, i) - ends);
  }
};

/// Every `period`-th of 2^24 items has all the children. CUB scans, and searches for each child.
void expand_to_origins(row& bench, int period) {
  constexpr int parents = 1 << 24;
  const thrust::device_vector<int> counts =
      iota(parents) | transform((_1 % period == 0) * (16 * period));
  thrust::device_vector<int> ends(parents);
  thrust::device_vector<int> ours(full_size);
  thrust::device_vector<int> theirs(full_size);
  scalar<index_t> length;
  const work scan = prepared([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(temporary, bytes, raw(counts), raw(ends), parents,
                                         bench.stream());
  });
  const work peer = [&] {
    scan();
    check(cub::DeviceFor::Bulk(static_cast<int>(full_size),
                               search_parent{raw(ends), parents, raw(theirs)}, bench.stream()));
  };
  compare(
      bench, [&] { counts | on(bench.ctx) | expand(_1, _1) | indices() | into(ours, length); },
      ours, peer, theirs);
  bench.limit(4.0 * (full_size + parents));
}

/// CUB has to fetch each count before its next call.
void eight_filters(row& bench) {
  constexpr int n = 1 << 16;
  const auto items = random_items<float>(n, 100);
  const auto limit_of = [](int step) { return static_cast<float>(95 - (5 * step)); };
  std::array ours{buffer<float>(n), buffer<float>(n)};
  index_t our_count = 0;
  const work chain = [&] {
    items | on(bench.ctx) | where(_1 < limit_of(0)) | into(ours[0]);
    for (int step = 1; step < 8; ++step) {
      ours[1 - (step % 2)] | on(bench.ctx) | where(_1 < limit_of(step)) | into(ours[step % 2]);
    }
    our_count = ours[1].size();
  };

  std::array theirs{thrust::device_vector<float>(n), thrust::device_vector<float>(n)};
  thrust::device_vector<index_t> count(1);
  const host_count fetched;
  index_t their_count = n;
  int step = 0;
  const work select = prepared([&](void* temporary, std::size_t& bytes) {
    const float* from = step == 0 ? raw(items) : raw(theirs[1 - (step % 2)]);
    return cub::DeviceSelect::If(temporary, bytes, from, raw(theirs[step % 2]), raw(count),
                                 their_count, below<float>{limit_of(step)}, bench.stream());
  });
  const work peer = [&] {
    for (step = 0, their_count = n; step < 8; ++step) {
      select();
      their_count = fetched(raw(count), bench.stream());
    }
  };
  chain();
  peer();
  bench.require_same(ours[1].data(), our_count, raw(theirs[1]), their_count);
  bench.time_wall("sluice", chain);
  bench.time_wall("cub", peer);
}

/// 20 items in a buffer of 2^28. "Other" is the same in a buffer of 2^10.
void few_items_in_much_room(row& bench, bool reduces) {
  for (const index_t capacity : {full_size, index_t{1} << 10}) {
    buffer<int> items(capacity);
    buffer<int> doubled(capacity);
    scalar<std::int64_t> total;
    iota(20) | on(bench.ctx) | into(items);
    const work map = [&] { items | on(bench.ctx) | transform(_1 * 2) | into(doubled); };
    const work fold = [&] { items | on(bench.ctx) | where(_1 > 9) | sum().into(total); };
    map();
    fold();
    row::require(total.get() == 145 && (doubled | on(bench.ctx) | sum()) == 380, "a wrong sum");
    bench.time(capacity == full_size ? "sluice" : "other", reduces ? fold : map);
  }
}

const bool beyond_rows = [] {
  add("transform, floats", transform_floats);
  add("zip, transform, floats", add_two_arrays);
  add("where, sum, ints", filtered_sum);
  add("TPC-H query 6", query_six);
  add("inclusive scan, 64-bit", scan_64_bits);
  add("expand 2^24 items to 2^28 origins, even", [](row& bench) { expand_to_origins(bench, 1); });
  add("expand, one item in 64 has children", [](row& bench) { expand_to_origins(bench, 64); });
  add("expand, one item has all", [](row& bench) { expand_to_origins(bench, 1 << 24); });
  add("wall: eight filters on 2^16 floats", eight_filters);
  add("20 items in 2^28: transform", [](row& bench) { few_items_in_much_room(bench, false); });
  add("20 items in 2^28: where, sum", [](row& bench) { few_items_in_much_room(bench, true); });
  return true;
}();

}  // namespace
}  // namespace bench
