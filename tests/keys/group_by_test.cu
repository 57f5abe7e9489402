#include <algorithm>
#include <functional>
#include <map>
#include <string>

#include "support/fixtures.hpp"
#include "support/graph.hpp"
#include "support/oracle.hpp"

namespace {

using namespace sluice;
using GroupBy = test::on_device;

/// The items of each `value % divisor`, in order of first appearance.
std::vector<test::tagged_items<int>> grouped(const test::tagged_items<int>& in, int divisor) {
  std::map<int, std::size_t> ids;
  std::vector<test::tagged_items<int>> groups;
  for (const auto& each : in) {
    const auto [found, is_new] = ids.try_emplace(cuda::std::get<1>(each) % divisor, ids.size());
    if (is_new) groups.emplace_back();
    groups[found->second].push_back(each);
  }
  return groups;
}

TEST_F(GroupBy, DistinctKeepsTheFirstItemOfEachKey) {
  test::expect_stage(distinct(_1 % 37), [](const auto& in) {
    test::tagged_items<int> firsts;
    for (const auto& group : grouped(in, 37)) firsts.push_back(group.front());
    return firsts;
  });
}

TEST_F(GroupBy, IdsFollowFirstAppearance) {
  test::expect_mapped(group_ids(), [ids = std::map<int, index_t>()](index_t, int value) mutable {
    return ids.try_emplace(value, std::ssize(ids)).first->second;
  });
}

TEST_F(GroupBy, GivesEachAggregateOfEachKey) {
  using row = cuda::std::tuple<int, index_t, std::int64_t, index_t, int>;
  const auto stage = group_by(_1 % 7, count(), where(_1 > 90) | transform(-_1) | sum(), argmax(),
                              where(_1 < 3) | first(-1));
  test::expect_stage(stage, [](const auto& in) {
    test::tagged_items<row> rows;
    for (const auto& group : grouped(in, 7)) {
      auto [best_origin, best] = group.front();
      std::int64_t total = 0;
      int first_small = -1;
      for (const auto& [origin, value] : group) {
        total -= value > 90 ? value : 0;
        if (value > best) best_origin = origin;
        best = std::max(best, value);
        if (value < 3 && first_small == -1) first_small = value;
      }
      rows.emplace_back(cuda::std::get<0>(group.front()),
                        row(best % 7, std::ssize(group), total, best_origin, first_small));
    }
    return rows;
  });
}

/// `Value` may be narrow or wide. Floating ones have NaNs, zeros of both signs, and many ties.
template <class Value>
void expect_extrema(int n, int keys) {
  SCOPED_TRACE(testing::Message() << n << " items with up to " << keys << " keys");
  const auto labels = test::random_items<int>(n, 0, keys - 1);
  auto values = test::random_items<Value>(n, -2, 2, 7);
  if constexpr (std::floating_point<Value>) {
    for (int i = 0; i < n; i += 3) values[i] = i % 2 == 0 ? -values[i] : test::nan;
  } else {
    for (int i = 0; i < n; i += 3) values[i] = std::numeric_limits<Value>::max();
  }
  const auto is_nan = [](Value x) { return std::isnan(static_cast<double>(x)); };
  std::vector<index_t> ids(keys, -1);
  std::vector<cuda::std::tuple<int, index_t, index_t, index_t>> expected;
  for (int i = 0; i < n; ++i) {
    if (ids[labels[i]] < 0) {
      ids[labels[i]] = std::ssize(expected);
      expected.emplace_back(labels[i], i, i, -1);
    }
    auto& [key, least, greatest, negative] = expected[ids[labels[i]]];
    if (is_nan(values[i])) continue;
    if (is_nan(values[least]) || values[i] < values[least]) least = i;
    if (is_nan(values[greatest]) || values[i] > values[greatest]) greatest = i;
    if (values[i] < 0 && (negative < 0 || values[i] > values[negative])) negative = i;
  }
  const thrust::device_vector<int> stored_labels(labels);
  const thrust::device_vector<Value> stored_values(values);
  test::expect_stored(zip(stored_labels, stored_values) |
                          group_by(_1, transform(_2) | argmin(), transform(_2) | argmax(),
                                   transform(_2) | where(_1 < 0) | argmax(-1)),
                      expected);
}

TEST_F(GroupBy, PicksTheEarliestBestOfEachKey) {
  for (const int keys : {3, 5000}) {
    expect_extrema<float>(9000, keys);
    expect_extrema<double>(9000, keys);
    expect_extrema<std::int64_t>(9000, keys);
  }
}

TEST_F(GroupBy, TakesMeansBesideSums) {
  constexpr unsigned huge = 4'000'000'000;
  const auto keys = test::buffer_of<int>({7, 2, 7, 7, 2, 7, 9});
  const auto whole = test::buffer_of<int>({-1, 5, -2, -3, 6, -4, INT32_MIN});
  const auto wide = test::buffer_of<unsigned>({huge, 1, huge, huge, 2, huge, 0});
  const auto real = test::buffer_of<float>({0.5F, 0x1p127F, 1, 1.5F, 0x1p127F, 2, test::infinity});
  using row = cuda::std::tuple<int, double, std::int64_t, double, double>;
  test::expect_items(
      zip(keys, whole, wide, real) | group_by(_1, transform(_2) | mean(), transform(_2) | sum(),
                                              transform(_3) | mean(), transform(_4) | mean()),
      std::vector<row>{{7, -2.5, -10, huge, 1.25},
                       {2, 5.5, 11, 1.5, 0x1p127},
                       {9, INT32_MIN, INT32_MIN, 0, test::infinity}});
}

/// Keys of two words, which differ only in the second.
struct wide_key {
  SLUICE_FN std::int64_t operator()(int value) const { return std::int64_t{value} << 32; }
};

void expect_totals(int n, int keys) {
  SCOPED_TRACE(testing::Message() << n << " items with up to " << keys << " keys");
  const auto values = test::random_items<int>(n, 0, keys - 1);
  std::vector<index_t> ids(keys, -1);
  std::vector<cuda::std::tuple<std::int64_t, index_t, int>> expected;
  for (const int value : values) {
    if (ids[value] < 0) {
      ids[value] = std::ssize(expected);
      expected.emplace_back(wide_key{}(value), 0, value);
    }
    ++cuda::std::get<1>(expected[ids[value]]);
  }
  const auto items = test::buffer_of(values);
  test::expect_items(items | group_by(wide_key{}, count(), sluice::max()), expected);
}

TEST_F(GroupBy, TakesAnyNumberOfKeysAroundWhatABlockHolds) {
  for (const int keys : {1, 128, 129, 4096, 4097})
    expect_totals(test::light() ? 5000 : 60'000, keys);
}

/// Its sums carry into a second word, and its halves add up exactly in any order.
struct large_term {
  SLUICE_FN int operator()(index_t i) const { return (i % 3 == 0 ? -2 : 1) * 1'000'000'007; }
};

struct half_term {
  SLUICE_FN float operator()(index_t i) const { return static_cast<float>(i % 5) / 2; }
};

/// `key_at(i)`, under 2n, numbers item i's key. Key 0 marks an empty slot in shared memory.
template <class Key>
void expect_sums(int n, const std::function<int(int)>& key_at) {
  using row = cuda::std::tuple<Key, index_t, std::int64_t, float>;
  struct group {
    int first = -1;
    int size = 0;
    std::int64_t total = 0;
    float halves = 0;
  };
  std::vector<Key> keys(n);
  std::vector<group> groups(2 * static_cast<std::size_t>(n));
  std::vector<const group*> in_order;
  for (int i = 0; i < n; ++i) {
    const int number = key_at(i);
    keys[i] = static_cast<Key>(detail::hash_seed()) ^
              (static_cast<Key>(number) << (8 * sizeof(Key) - 24));
    group& own = groups[number];
    if (own.size++ == 0) {
      own.first = i;
      in_order.push_back(&own);
    }
    own.total += large_term{}(i);
    own.halves += half_term{}(i);
  }
  std::vector<row> expected;
  expected.reserve(in_order.size());
  for (const group* own : in_order)
    expected.emplace_back(keys[own->first], own->size, own->total, own->halves);
  const auto items = test::buffer_of(keys);
  test::expect_stored(items | group_by(_1, count(), indices() | transform(large_term{}) | sum(),
                                       indices() | transform(half_term{}) | sum()),
                      expected);
}

/// On the route for long inputs, a block holds some 200 keys, and a tile has 2048 items.
template <class Key>
void expect_sums_of_every_spread(int n) {
  const auto draws = test::random_items<int>(n, 0, n);
  const std::map<std::string, std::function<int(int)>> spreads{
      {"few", [&](int i) { return draws[i] % 5; }},
      {"a tenth", [&](int i) { return draws[i] / 10; }},
      {"distinct", [](int i) { return i; }},
      {"mostly distinct, and heavy", [&](int i) { return i % 9 == 0 ? i % 2 : draws[i] + i; }},
      {"skewed", [&](int i) { return n / (draws[i] + 1) * (i % 16) % n; }},
      {"in runs", [](int i) { return i / 40; }}};
  for (const auto& [name, key_at] : spreads) {
    SCOPED_TRACE(testing::Message() << n << " items, " << name);
    expect_sums<Key>(n, key_at);
  }
}

TEST_F(GroupBy, SumsKeysOfEverySpread) {
  expect_sums_of_every_spread<std::uint32_t>(test::light() ? 2049 : (9 * 2048) + 1);
  expect_sums_of_every_spread<std::uint64_t>(2048);
}

TEST_F(GroupBy, HeavySumsOfManyKeys) {
  // Enough items to be partitioned on every route.
  expect_sums<std::uint64_t>(600'001, [](int i) { return i % 7 == 0 ? i % 3 : i % 30'011; });
  // The sample misses most of these keys, and the global table overflows.
  expect_sums<std::uint32_t>(1 << 21, [](int i) { return i % 800 == 7 ? i : 1; });
}

TEST_F(GroupBy, HeavyKeysOutgrowEachTable) {
  expect_totals(300'000, 100'000);
  constexpr int n = 1 << 23;
  const auto keys = iota(n) | transform(_1 / 4 * 3 + _1 % 4 % 3);  // every fourth repeats
  constexpr std::int64_t expected = std::int64_t{n} / 4 * 3;
  EXPECT_EQ(keys | distinct() | enumerate() | where(_1 == _2) | count(), expected);
}

TEST_F(GroupBy, AtMostBoundsTheKeys) {
  const auto items = test::buffer_of(test::random_items<int>(20'000, 0, 999));
  test::expect_value(items | distinct() | at_most(1000), count(), index_t{1000});
  using row = cuda::std::tuple<int, index_t>;
  // The table overflows, or it does not and the count does.
  for (const index_t limit : {0, 10, 999}) {
    test::expect_fault<capacity_error>(items | group_by(_1, count()) | at_most(limit),
                                       "up to 20000 keys", std::vector<row>());
  }
}

TEST_F(GroupBy, AtMostBoundsKeysThatArePartitioned) {
  using row = cuda::std::tuple<int, index_t>;
  for (const int keys : {1001, 5000}) {  // with many repeats, and with none
    std::vector<int> values(5000);
    for (int i = 0; i < 5000; ++i) values[i] = i % keys;
    const auto items = test::buffer_of(values);
    test::expect_fault<capacity_error>(items | group_by(_1, count()) | at_most(1000),
                                       "up to 5000 keys", std::vector<row>());
  }
}

TEST_F(GroupBy, AtMostBoundsTheScratch) {
  const auto plan = [](int n) {
    return iota(n) | group_by(_1 % 5, count(), sum()) | at_most(5) | explain();
  };
  EXPECT_EQ(plan(1 << 26), plan(1 << 30));
}

TEST_F(GroupBy, HeavyFloatTotalsDoNotStall) {
  constexpr int n = 20'000'000;
  const auto keys = iota(n + 5000) | transform((_1 < 5000) * _1);
  const auto totals =
      zip(keys, repeat(1.F, n + 5000)) | group_by(_1, transform(_2) | sum()) | at_most(5000);
  EXPECT_FLOAT_EQ(totals | transform(_2) | first(0.F), n + 1.F);
}

TEST_F(GroupBy, ReplaysWithMoreKeysThanItWasCapturedWith) {
  constexpr int n = 70'000;
  context ctx;
  auto items = test::device_ints(std::vector<int>(n, 3));
  buffer<index_t> sizes(n);
  const auto counts = items | on(ctx) | group_by(_1, count()) | transform(_2);
  ctx.reserve(counts, into(sizes));
  const test::graph captured(ctx.stream(), [&] { counts | into(sizes); });
  for (const int each : {n, 1, 7}) {
    iota(n) | on(ctx) | transform(_1 / each) | into(items);
    captured.replay();
    EXPECT_EQ(test::download(sizes.data(), sizes.size(ctx)), std::vector<index_t>(n / each, each));
  }
}

TEST(GroupByOnHost, WorksInPlace) {
  std::vector<index_t> items{9, 4, 9, 7};
  items | group_ids() | into(items);
  EXPECT_EQ(items, (std::vector<index_t>{0, 1, 0, 2}));
}

TEST(GroupByOnHost, ATupleKeyStaysNestedAndAnInitJoinsEachGroup) {
  const std::vector<char> letters{'a', 'b', 'a', 'a'};
  const std::vector<int> numbers{2, 2, 3, 2};
  using key = cuda::std::tuple<char, int>;
  const auto product = transform(_2) | reduce(10, [](int a, int b) { return a * b; });
  EXPECT_EQ(
      zip(letters, numbers) | group_by([](const key& both) { return both; }, product) |
          to<std::vector>(),
      (std::vector<cuda::std::tuple<key, int>>{{{'a', 2}, 40}, {{'b', 2}, 20}, {{'a', 3}, 30}}));
}

TEST(GroupByOnHost, CountsAndTotalsMustFitTheirDestination) {
  const std::vector<int> items(200, 100);
  using narrow = std::vector<cuda::std::tuple<int, std::int8_t>>;
  test::expect_error<size_error>([&] { (void)(items | group_by(_1, count()) | to<narrow>()); },
                                 "200");
  test::expect_error<size_error>([&] { (void)(items | group_by(_1, sum()) | to<narrow>()); },
                                 "20000");
}

}  // namespace
