// Groups, look-ups and sets by key, beside a sort with CUB, or Thrust's set operation.
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

#include <cmath>
#include <cub/device/device_for.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <string>

#include "bench/harness.cuh"

namespace bench {
namespace {

using namespace sluice;
using ints = thrust::device_vector<int>;

constexpr int keyed_items = 1 << 26;

enum class spread : std::uint8_t { random, zipf, in_turn, in_runs, far_apart };

struct key_at {
  spread kind;
  int keys;

  __device__ int operator()(index_t position) const {
    const uniform_at draw{.seed = 3};
    const auto any = static_cast<int>(draw.bits(position) % keys);
    if (kind == spread::zipf) return static_cast<int>(std::pow(keys + 1.0, draw(position))) - 1;
    if (kind == spread::in_turn) return static_cast<int>(position % keys);
    if (kind == spread::in_runs) return static_cast<int>(position * keys / keyed_items);
    return kind == spread::far_apart ? any << 11 : any;
  }
};

ints keys_of(int n, key_at key) {
  ints keys(n);
  thrust::tabulate(keys.begin(), keys.end(), key);
  return keys;
}

/// CUB leaves the keys sorted, so ours are sorted before they are compared. "Other" is `distinct`.
void group_by_row(row& bench, spread kind, int distinct_keys) {
  const ints keys = keys_of(keyed_items, {kind, distinct_keys});
  const ints values = random_items<int>(keyed_items, 100);
  ints sorted_keys(keyed_items);
  ints sorted_values(keyed_items);
  ints their_keys(keyed_items);
  thrust::device_vector<std::int64_t> their_totals(keyed_items);
  ints their_count(1);
  const work order = prepared([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(temporary, bytes, raw(keys), raw(sorted_keys),
                                           raw(values), raw(sorted_values), keyed_items, 0, 32,
                                           bench.stream());
  });
  const work reduce = prepared([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(temporary, bytes, raw(sorted_keys), raw(their_keys),
                                          raw(sorted_values), raw(their_totals), raw(their_count),
                                          cuda::std::plus<>{}, keyed_items, bench.stream());
  });
  buffer<int> our_keys(keyed_items);
  buffer<int> firsts(keyed_items);
  buffer<std::int64_t> our_totals(keyed_items);
  const work ours = [&] {
    zip(keys, values) | on(bench.ctx) | group_by(_1, transform(_2) | sum()) |
        into(zip(our_keys, our_totals));
  };
  const work only_keys = [&] { keys | on(bench.ctx) | distinct() | into(firsts); };
  const work theirs = [&] {
    order();
    reduce();
  };

  ours();
  only_keys();
  theirs();
  const index_t groups = our_keys.size(bench.ctx);
  bench.require_same(firsts.data(), firsts.size(), our_keys.data(), groups);
  thrust::sort_by_key(thrust::device, our_keys.data(), our_keys.data() + groups, our_totals.data());
  bench.require_same(our_keys.data(), groups, raw(their_keys), their_count[0]);
  bench.require_same(our_totals.data(), groups, raw(their_totals), groups);
  bench.time("sluice", ours);
  bench.time("cub", theirs);
  bench.time("other", only_keys);
  bench.limit((8.0 * keyed_items) + (12.0 * static_cast<double>(groups)));
}

/// Beside the same sort, with CUB's maximum of each key. "Other" is the mean of each key.
void group_max_row(row& bench, int distinct_keys) {
  const ints keys = keys_of(keyed_items, {spread::random, distinct_keys});
  const ints values = random_items<int>(keyed_items, 1 << 30);
  ints sorted_keys(keyed_items);
  ints sorted_values(keyed_items);
  ints their_keys(distinct_keys);
  ints their_maxima(distinct_keys);
  ints their_count(1);
  const work order = prepared([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(temporary, bytes, raw(keys), raw(sorted_keys),
                                           raw(values), raw(sorted_values), keyed_items, 0, 32,
                                           bench.stream());
  });
  const work reduce = prepared([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(temporary, bytes, raw(sorted_keys), raw(their_keys),
                                          raw(sorted_values), raw(their_maxima), raw(their_count),
                                          cuda::maximum<>{}, keyed_items, bench.stream());
  });
  buffer<int> our_keys(distinct_keys);
  buffer<int> maxima(distinct_keys);
  buffer<double> means(distinct_keys);
  const auto pairs = zip(keys, values) | on(bench.ctx);
  const work ours = [&] {
    pairs | group_by(_1, transform(_2) | sluice::max()) | into(zip(our_keys, maxima));
  };
  const work theirs = [&] {
    order();
    reduce();
  };

  ours();
  theirs();
  const index_t groups = our_keys.size(bench.ctx);
  thrust::sort_by_key(thrust::device, our_keys.data(), our_keys.data() + groups, maxima.data());
  bench.require_same(our_keys.data(), groups, raw(their_keys), their_count[0]);
  bench.require_same(maxima.data(), groups, raw(their_maxima), groups);
  bench.time("sluice", ours);
  bench.time("cub", theirs);
  bench.time("other",
             [&] { pairs | group_by(_1, transform(_2) | mean()) | into(zip(our_keys, means)); });
  bench.limit(8.0 * static_cast<double>(keyed_items + groups));
}

/// "Other" is `distinct`, whose keys the ids must pick.
void group_ids_row(row& bench, spread kind, int distinct_keys) {
  const ints keys = keys_of(keyed_items, {kind, distinct_keys});
  ints ids(keyed_items);
  ints picked(keyed_items);
  buffer<int> firsts(keyed_items);
  const work ours = [&] { keys | on(bench.ctx) | group_ids() | into(ids); };
  const work only_keys = [&] { keys | on(bench.ctx) | distinct() | into(firsts); };
  ours();
  only_keys();
  ids | on(bench.ctx) | gather(firsts) | into(picked);
  bench.require_same(raw(picked), keyed_items, raw(keys), keyed_items);
  bench.time("sluice", ours);
  bench.time("other", only_keys);
  bench.limit(8.0 * keyed_items);
}

struct scattered_key {
  /// An odd factor keeps keys distinct.
  __device__ int operator()(index_t i) const {
    return static_cast<int>(static_cast<unsigned>(i) * 0x9E3779B1U);
  }
};

struct half_in_table {
  int entries;

  __device__ int operator()(index_t position) const {
    return scattered_key{}(static_cast<index_t>(uniform_at{}.bits(position) % (2ULL * entries)));
  }
};

struct look_up {
  ints table;
  ints items;

  explicit look_up(int entries) : table(entries), items(keyed_items) {
    thrust::tabulate(table.begin(), table.end(), scattered_key{});
    thrust::tabulate(items.begin(), items.end(), half_in_table{entries});
  }
};

struct search_sorted {
  const int* items;
  const int* sorted;
  const int* origins;
  int entries;
  int* out;

  __device__ void operator()(int i) const {
    const auto at = thrust::lower_bound(thrust::seq, sorted, sorted + entries, items[i]) - sorted;
    out[i] = at < entries && sorted[at] == items[i] ? origins[at] : -1;
  }
};

/// Both build their table in every run. "Other" is `left_join`, which gives the same here.
void index_in_row(row& bench, int entries) {
  const look_up data(entries);
  const ints& table = data.table;
  const ints& items = data.items;
  ints numbers(entries);
  thrust::sequence(numbers.begin(), numbers.end());
  ints sorted(entries);
  ints origins(entries);
  ints our_matches(keyed_items);
  ints their_matches(keyed_items);
  buffer<int> joined(keyed_items);
  const work order = prepared([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(temporary, bytes, raw(table), raw(sorted), raw(numbers),
                                           raw(origins), entries, 0, 32, bench.stream());
  });
  const work theirs = [&] {
    order();
    check(cub::DeviceFor::Bulk(
        keyed_items,
        search_sorted{raw(items), raw(sorted), raw(origins), entries, raw(their_matches)},
        bench.stream()));
  };
  const work ours = [&] { items | on(bench.ctx) | index_in(table) | into(our_matches); };
  const work by_join = [&] {
    items | on(bench.ctx) | left_join(table) | transform(_2) | into(joined);
  };

  ours();
  by_join();
  theirs();
  bench.require_same(raw(our_matches), keyed_items, raw(their_matches), keyed_items);
  bench.require_same(joined.data(), joined.size(), raw(their_matches), keyed_items);
  bench.time("sluice", ours);
  bench.time("cub", theirs);
  bench.time("other", by_join);
  bench.limit((8.0 * keyed_items) + (4.0 * entries));
}

/// "Other" is `index_in`, and then a filter of the items by its results.
void where_in_row(row& bench, int entries) {
  const look_up data(entries);
  ints matches(keyed_items);
  buffer<int> kept(keyed_items);
  buffer<int> filtered(keyed_items);
  const work ours = [&] { data.items | on(bench.ctx) | where_in(data.table) | into(kept); };
  const work in_two_steps = [&] {
    data.items | on(bench.ctx) | index_in(data.table) | into(matches);
    zip(data.items, matches) | on(bench.ctx) | where(_2 >= 0) | transform(_1) | into(filtered);
  };
  ours();
  in_two_steps();
  bench.require_same(kept.data(), kept.size(), filtered.data(), filtered.size());
  bench.time("sluice", ours);
  bench.time("other", in_two_steps);
  bench.limit(4.0 * static_cast<double>(keyed_items + entries + kept.size()));
}

/// An item has one match at most. "Other" is `index_in`.
void join_row(row& bench, int entries) {
  const look_up data(entries);
  ints matches(keyed_items);
  buffer<int> joined(keyed_items);
  buffer<int> found(keyed_items);
  const work ours = [&] {
    data.items | on(bench.ctx) | join(data.table) | transform(_2) | into(joined);
  };
  const work by_index = [&] { data.items | on(bench.ctx) | index_in(data.table) | into(matches); };
  ours();
  by_index();
  matches | on(bench.ctx) | where(_1 >= 0) | into(found);
  bench.require_same(joined.data(), joined.size(), found.data(), found.size());
  bench.time("sluice", ours);
  bench.time("other", by_index);
  bench.limit(4.0 * static_cast<double>(keyed_items + entries + joined.size()));
}

/// Thrust waits, and so both are timed by the host's clock.
void intersection_row(row& bench) {
  constexpr int side = keyed_items / 2;
  ints left = keys_of(side, {spread::random, keyed_items});
  ints right = random_items<int>(side, keyed_items);
  thrust::sort(left.begin(), left.end());
  thrust::sort(right.begin(), right.end());
  buffer<int> common(side);
  ints theirs(side);
  index_t their_count = 0;
  const work ours = [&] {
    intersection_of(left, right) | on(bench.ctx) | into(common);
    (void)common.size();
  };
  const work by_thrust = [&] {
    their_count = thrust::set_intersection(left.begin(), left.end(), right.begin(), right.end(),
                                           theirs.begin()) -
                  theirs.begin();
  };
  ours();
  by_thrust();
  bench.require_same(common.data(), common.size(), raw(theirs), their_count);
  bench.time_wall("sluice", ours);
  bench.time_wall("thrust", by_thrust);
  bench.limit(4.0 * static_cast<double>(keyed_items + their_count));
}

const bool key_rows = [] {
  constexpr int million = 1'000'000;
  for (const int keys : {4, 100, 10'000, million, 1 << 24}) {
    add("keys: group_by, " + std::to_string(keys) + " keys", group_by_row, spread::random, keys);
  }
  add("keys: group_by, all distinct", group_by_row, spread::in_turn, keyed_items);
  add("keys: group_by, 1000000 keys by Zipf's law", group_by_row, spread::zipf, million);
  add("keys: group_by, 1000000 keys in turn", group_by_row, spread::in_turn, million);
  add("keys: group_by, 1000000 keys in runs", group_by_row, spread::in_runs, million);
  add("keys: group_by, 1000000 multiples of 2048", group_by_row, spread::far_apart, million);
  for (const int keys : {100, million}) {
    add("keys: maximum by key, " + std::to_string(keys) + " keys", group_max_row, keys);
  }
  for (const int keys : {100, million, 1 << 24}) {
    add("keys: group_ids, " + std::to_string(keys) + " keys", group_ids_row, spread::random, keys);
  }
  for (const int bits : {10, 20, 24}) {
    const std::string table = ", a table of 2^" + std::to_string(bits);
    add("keys: index_in" + table, index_in_row, 1 << bits);
    add("keys: where_in" + table, where_in_row, 1 << bits);
    add("keys: join" + table, join_row, 1 << bits);
  }
  add("keys: wall: intersection_of", intersection_row);
  return true;
}();

}  // namespace
}  // namespace bench
