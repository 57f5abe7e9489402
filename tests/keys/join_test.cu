#include <algorithm>
#include <map>

#include "support/fixtures.hpp"
#include "support/graph.hpp"
#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Join = test::on_device;
using match = cuda::std::tuple<int, index_t>;

/// The origins of each key among the entries that are at least `floor`.
std::map<int, std::vector<index_t>> origins_by_key(const std::vector<int>& table, int floor) {
  std::map<int, std::vector<index_t>> origins;
  for (const auto& [origin, key] : test::tag_from(table, floor)) origins[key].push_back(origin);
  return origins;
}

test::tagged_items<match> joined(const test::tagged_items<int>& in,
                                 std::map<int, std::vector<index_t>> origins, bool keeps_all) {
  test::tagged_items<match> out;
  for (const auto& [origin, key] : in) {
    for (const index_t other : origins[key]) out.emplace_back(origin, match(key, other));
    if (keeps_all && origins[key].empty()) out.emplace_back(origin, match(key, -1));
  }
  return out;
}

struct scattered_key {
  SLUICE_FN int operator()(int i) const { return i * i % 97; }
};

/// Filtered, with keys that are missing, single and repeated.
auto squares() { return iota(120) | transform(scattered_key{}) | where(_1 >= 10); }

auto origins_in_squares() {
  std::vector<int> table(120);
  for (int i = 0; i < 120; ++i) table[i] = scattered_key{}(i);
  return origins_by_key(table, 10);
}

TEST_F(Join, IndexInGivesTheFirstMatch) {
  test::expect_mapped(index_in(squares()), [origins = origins_in_squares()](index_t, int key) {
    return origins.contains(key) ? origins.at(key).front() : -1;
  });
}

TEST_F(Join, WhereInAndWhereNotInSplitTheItems) {
  const auto origins = origins_in_squares();
  const auto those = [&](bool wanted) {
    return [&, wanted](test::tagged_items<int> in) {
      std::erase_if(in, [&](const auto& each) {
        return origins.contains(cuda::std::get<1>(each) + 1) != wanted;
      });
      return in;
    };
  };
  test::expect_stage(where_in(squares(), _1 + 1), those(true));
  test::expect_stage(where_not_in(squares(), _1 + 1), those(false));
}

TEST_F(Join, GivesMatchesInTheOrderOfTheItemsAndThenOfTheTable) {
  test::expect_stage(join(squares()),
                     [](const auto& in) { return joined(in, origins_in_squares(), false); });
  test::expect_stage(left_join(squares()),
                     [](const auto& in) { return joined(in, origins_in_squares(), true); });
}

TEST_F(Join, TakesTablesThatAreEmptyDistinctOrAllOneKey) {
  const std::vector<int> keys{-1, 0, 7, std::numeric_limits<int>::min(), 7, 29'999};
  const auto items = test::buffer_of(keys);
  const int n = test::light() ? 3000 : 30'000;
  std::vector<int> all_different(n);
  for (int i = 0; i < n; ++i) all_different[i] = n - 2 - i;
  hash_table<int> stored(n);
  constexpr int lowest = std::numeric_limits<int>::min();
  for (const auto& entries :
       {all_different, std::vector<int>(n, 7), std::vector<int>(), std::vector{lowest, 0}}) {
    const auto table = test::buffer_of(entries);
    const auto expected =
        joined(test::tag_from(keys, lowest), origins_by_key(entries, lowest), true);
    test::expect_items(items | left_join(table) | with_indices(), expected);
    table | into(stored);
    EXPECT_EQ(stored.size(), std::ssize(entries));
    test::expect_stored(items | left_join(stored) | with_indices(), expected);
  }
}

TEST_F(Join, AppendsAndOverflowsWithOrWithoutDuplicates) {
  const auto items = test::buffer_of(std::vector{4, 5, 6, 4});
  for (const int last : {9, 6}) {
    const auto table = test::buffer_of(std::vector{6, 4, last});
    const auto matches = items | join(table) | transform(_2);
    buffer<index_t> out(9);
    matches | into(out);
    matches | append_to(out);
    EXPECT_EQ(test::download(out.data(), out.size()),
              (last == 9 ? std::vector<index_t>{1, 0, 1, 1, 0, 1}
                         : std::vector<index_t>{1, 0, 2, 1, 1, 0, 2, 1}));
    buffer<index_t> small(2);
    matches | into(small);
    test::expect_error<capacity_error>([&] { (void)small.size(); },
                                       last == 9 ? "3 items" : "4 items");
  }
}

/// So large a table is built in parts, and has a Bloom filter.
TEST_F(Join, HeavyTableOutgrowsTheCache) {
  constexpr int n = 4'200'000;
  constexpr int keys = 4'000'000;
  // The multiples of 3 in order, some of them again, and then a heavy hitter.
  const auto table = iota(n) | transform((_1 < n - 100'000) * (_1 % keys) * 3);
  // Item i is 101 i, so every third is there.
  const auto found = iota(3 * keys / 101) | transform(_1 * 101) | index_in(table) | enumerate();
  EXPECT_EQ(
      found | where((_1 % 3 == 0 && _2 * 3 == _1 * 101) || (_1 % 3 != 0 && _2 == -1)) | count(),
      3 * keys / 101);
}

TEST_F(Join, AHashTableStartsEmptyAndKeepsOrigins) {
  hash_table<std::int64_t> table(4);
  test::expect_stored(iota(3) | index_in(table), std::vector<index_t>{-1, -1, -1});
  iota(-5, 5) | where(_1 >= 1) | into(table);
  test::expect_stored(iota(3) | index_in(table), std::vector<index_t>{-1, 6, 7});

  const hash_table<std::int64_t> moved = std::move(table);
  EXPECT_EQ(moved.capacity(), 4);
  EXPECT_EQ(iota(9) | where_in(moved) | count(), 4);
  EXPECT_EQ(iota(9) | where_in(hash_table<int>()) | count(), 0);
}

TEST_F(Join, AHashTableRefusesWhatItCannotHold) {
  hash_table<std::int8_t> table(3);
  test::expect_error<capacity_error>([&] { iota(4) | into(table); },
                                     "4 items do not fit in a capacity of 3");
  iota(9) | where(_1 > 3) | into(table);
  test::expect_error<capacity_error>([&] { (void)table.size(); }, "5 items");

  iota(126, 129) | into(table);
  test::expect_error<size_error>([&] { (void)table.size(); }, "the key with origin 2 does not fit");
  EXPECT_EQ(iota(-200, 200) | where_in(table) | to<std::vector>(), (std::vector{126, 127}));

  test::expect_error<size_error>([&] { iota(2) | where_in(table) | into(table); }, "also a table");
  test::expect_error<size_error>([] { hash_table<int>(-1); }, "negative");
}

TEST_F(Join, ReplaysWithOtherKeysOnBothSides) {
  context ctx;
  auto entries = test::device_ints({1, 2, 3});
  auto items = test::device_ints({3, 3, 9});
  hash_table<int> table(3);
  buffer<index_t> direct(9);
  buffer<index_t> stored(9);
  const auto work = [&] {
    entries | on(ctx) | into(table);
    items | on(ctx) | join(entries) | transform(_2) | into(direct);
    items | on(ctx) | join(table) | transform(_2) | into(stored);
  };
  work();
  const test::graph captured(ctx.stream(), work);
  ctx.sync();
  test::upload(entries.data().get(), {9, 4, 9});
  test::upload(items.data().get(), {4, 3, 9});
  captured.replay();
  EXPECT_EQ(test::download(direct.data(), direct.size(ctx)), (std::vector<index_t>{1, 0, 2}));
  EXPECT_EQ(test::download(stored.data(), stored.size(ctx)), (std::vector<index_t>{1, 0, 2}));
}

TEST(JoinOnHost, OriginsMustFitTheirDestination) {
  const std::vector<int> items{1, 500};
  const std::vector<int> table(300, 1);
  test::expect_error<size_error>(
      [&] { (void)(items | index_in(table) | to<std::vector<unsigned>>()); }, "-1");
  test::expect_error<size_error>(
      [&] { (void)(items | index_in(table) | to<std::vector<std::int8_t>>()); }, "299");
  using pairs = std::vector<cuda::std::tuple<int, unsigned>>;
  test::expect_error<size_error>([&] { (void)(items | left_join(table) | to<pairs>()); }, "-1");
  EXPECT_EQ((items | join(table) | to<pairs>()).size(), 300U);
}

TEST(JoinOnHost, ATableOfTooManyKeysIsRefused) {
  const std::vector<int> items{1};
  test::expect_error<size_error>(
      [&] { (void)(items | where_in(iota(index_t{1} << 32)) | count()); }, "keys to hash");
}

}  // namespace
