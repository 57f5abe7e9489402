// Sorts, groups and ranks on shards of host data, in seeded random parts, against serial loops.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "mpi/ranks.hpp"

using namespace sluice;

namespace {

using cuda::std::tuple;
using ints = std::vector<int>;
using tagged = tuple<index_t, int>;

struct cut_sequence {
  ints whole;
  ints part;
  index_t first = 0;  // the origin of the part's first item
};

/// Parts are empty, tiny or long, and keys are all equal, few, many or already in order.
template <class Check>
void for_each_sequence(const Check& check) {
  for (unsigned seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed << " on rank " << test::rank());
    std::mt19937 random(seed);
    const auto draw = [&](int most) { return std::uniform_int_distribution(0, most)(random); };
    const int most_key = std::array{0, 5, 300, 1 << 30}[seed % 4];
    cut_sequence data;
    index_t own = 0;
    for (int rank = 0; rank < test::ranks(); ++rank) {
      const int items = draw(std::array{0, 4, 200, 12'000}[draw(3)]);
      if (rank == test::rank())
        std::tie(data.first, own) = std::pair(std::ssize(data.whole), items);
      for (int i = 0; i < items; ++i) data.whole.push_back(draw(most_key) - 2);
    }
    if (seed % 5 == 0) std::ranges::sort(data.whole, std::greater<>{});
    data.part.assign(data.whole.begin() + data.first, data.whole.begin() + data.first + own);
    check(shard(MPI_COMM_WORLD, data.part), data);
  }
}

int value_of(const tagged& item) { return cuda::std::get<1>(item); }

template <class Before>
std::vector<tagged> sorted(const ints& whole, const Before& before) {
  std::vector<tagged> items;
  items.reserve(whole.size());
  for (index_t i = 0; i < std::ssize(whole); ++i) items.emplace_back(i, whole[i]);
  std::ranges::stable_sort(items, before, value_of);
  return items;
}

TEST(ShardSort, IsStableAndLeavesEvenParts) {
  for_each_sequence([](const auto& items, const cut_sequence& data) {
    const std::vector<tagged> mine = items | sort() | with_indices();
    EXPECT_EQ(test::joined(mine), sorted(data.whole, std::less<>{}));
    EXPECT_EQ(std::ssize(mine),
              (std::ssize(data.whole) + test::ranks() - 1 - test::rank()) / test::ranks());
  });
}

TEST(ShardSort, TakesKeysComparatorsAndFilters) {
  for_each_sequence([](const auto& items, const cut_sequence& data) {
    const auto by_last_digit = [](int a, int b) { return a % 10 > b % 10; };
    ints expected;
    for (const tagged& item : sorted(data.whole, by_last_digit)) {
      if (value_of(item) % 3 != 0) expected.push_back(value_of(item));
    }
    const auto kept = items | where(_1 % 3 != 0);
    EXPECT_EQ(test::joined(kept | sort(by_last_digit) | to<std::vector>()), expected);
    EXPECT_EQ(test::joined(kept | sort_by(_1 % 10, std::greater<>{}) | drop(0) | to<std::vector>()),
              expected);
  });
}

TEST(ShardSort, WorksInPlaceAndKeepsTheDestinationsTail) {
  for_each_sequence([](const auto& /*items*/, const cut_sequence& data) {
    ints expected = data.whole;
    std::ranges::sort(expected);
    const index_t share = (std::ssize(expected) + test::ranks() - 1 - test::rank()) / test::ranks();
    ints room = data.part;
    index_t length = std::ssize(room);
    room.resize(expected.size() + 1, -9);
    const ints tail(room.begin() + share, room.end());
    shard(MPI_COMM_WORLD, counted(room, &length)) | sort() | into(room, &length);
    EXPECT_EQ(length, share);
    EXPECT_EQ(ints(room.begin() + share, room.end()), tail);
    room.resize(share);
    EXPECT_EQ(test::joined(room), expected);
  });
}

TEST(ShardSort, MovesValuesWithTheirKeys) {
  for_each_sequence([](const auto& /*items*/, const cut_sequence& data) {
    const auto rows = zip(iota(data.first, data.first + std::ssize(data.part)), data.part);
    const index_t share =
        (std::ssize(data.whole) + test::ranks() - 1 - test::rank()) / test::ranks();
    std::vector<index_t> places(share);
    ints keys(share);
    shard(MPI_COMM_WORLD, rows) | sort_by(_2) | into(zip(places, keys));
    EXPECT_EQ(test::joined(zip(places, keys) | to<std::vector>()),
              sorted(data.whole, std::less<>{}));
  });
}

// The pieces are too long to be in flight together, and the merge must tie what the radix sort
// ties.
TEST(ShardSort, LongPiecesOfZerosAndNans) {
  const std::array keys{NAN, 0.0F, 1.0F, -0.0F, -NAN, -1.0F};
  const std::array places{3, 1, 2, 1, 3, 0};
  const index_t n = 200'000;
  std::vector<float> part(n);
  for (index_t i = 0; i < n; ++i) part[i] = keys[((test::rank() * n) + i) % 6];
  std::vector<index_t> expected(n * test::ranks());
  std::iota(expected.begin(), expected.end(), 0);
  std::ranges::stable_sort(expected, {}, [&](index_t i) { return places[i % 6]; });
  const std::vector<index_t> mine = shard(MPI_COMM_WORLD, part) | sort() | indices();
  EXPECT_TRUE(test::joined(mine) == expected);
}

TEST(ShardSort, FindsRanksWithNoGathering) {
  for_each_sequence([](const auto& items, const cut_sequence& data) {
    auto in_order = sorted(data.whole, std::less<>{});
    const index_t n = std::ssize(in_order);
    for (const index_t k : {index_t{0}, n / 3, n}) {
      EXPECT_EQ(items | nth_smallest(k),
                k < n ? std::optional(value_of(in_order[k])) : std::nullopt);
    }
    int largest = 0;
    items | quantile(1.0, -7).into(&largest);
    EXPECT_EQ(largest, n == 0 ? -7 : value_of(in_order.back()));
    in_order.resize(std::min<index_t>(n, 9));
    EXPECT_EQ(test::joined(items | bottom_k(9) | with_indices() | to<std::vector>()), in_order);
  });
}

TEST(ShardSort, EndsOnEveryRankIfTheComparatorThrowsOrIsNoOrder) {
  const ints part = test::numbers(500);
  const auto items = shard(MPI_COMM_WORLD, part);
  const auto throwing = [](int a, int b) {
    if (test::is_last_rank()) throw size_error("no order here");
    return a < b;
  };
  EXPECT_THAT([&] { (void)(items | sort(throwing) | to<std::vector>()); },
              test::fails_on<size_error>(test::ranks() - 1, "no order here"));
  try {
    EXPECT_EQ(items | sort([](int /*a*/, int /*b*/) { return true; }) | count(),
              500 * test::ranks());
  } catch (const size_error& error) {
    EXPECT_THAT(error.what(), testing::HasSubstr("no strict weak order"));
  }
}

TEST(ShardGroups, EachResultIsOnTheRankOfItsFirstItem) {
  for_each_sequence([](const auto& items, const cut_sequence& data) {
    using row = tuple<int, index_t, index_t, index_t>;  // key, count, sum, argmax
    std::map<int, std::size_t> place;
    std::vector<tuple<index_t, row>> groups;
    for (index_t i = 0; i < std::ssize(data.whole); ++i) {
      const int value = data.whole[i];
      if (value == 1) continue;
      if (place.try_emplace(value / 2, groups.size()).second)
        groups.emplace_back(i, row(value / 2, 0, 0, i));
      auto& [key, members, total, best] = cuda::std::get<1>(groups[place[value / 2]]);
      ++members;
      total += value;
      if (value > data.whole[best]) best = i;
    }
    std::erase_if(groups, [&](const auto& group) {
      return cuda::std::get<0>(group) < data.first ||
             cuda::std::get<0>(group) >= data.first + std::ssize(data.part);
    });
    const auto kept = items | where(_1 != 1);
    EXPECT_EQ(
        kept | group_by(_1 / 2, count(), sum(), argmax()) | with_indices() | to<std::vector>(),
        groups);

    std::vector<index_t> firsts;
    firsts.reserve(groups.size());
    for (const auto& group : groups) firsts.push_back(cuda::std::get<0>(group));
    EXPECT_EQ(kept | distinct(_1 / 2) | indices() | to<std::vector>(), firsts);
  });
}

TEST(ShardGroups, LimitsAndCountsAreThoseOfTheWhole) {
  const ints own(100, test::rank());
  const auto keys = shard(MPI_COMM_WORLD, own) | distinct();
  EXPECT_EQ(keys | at_most(test::ranks()) | count(), test::ranks());
  EXPECT_THROW((void)(keys | at_most(test::ranks() - 1) | count()), capacity_error);

  std::int8_t narrow = 0;
  const auto store_count = [&] { shard(MPI_COMM_WORLD, own) | reduce_all(count()).into(&narrow); };
  if (test::ranks() == 1) {
    store_count();
    EXPECT_EQ(narrow, 100);
  } else {
    EXPECT_THROW(store_count(), size_error);
  }
}

TEST(ShardGroups, JoinsUseTheRanksOwnTable) {
  const ints keys{0, 1, 2};
  const ints table{test::rank(), test::rank()};
  EXPECT_EQ(shard(MPI_COMM_WORLD, keys) | join(table) | count(), 2 * std::min(test::ranks(), 3));
}

TEST(ShardReductions, GiveSeveralResultsAndMoments) {
  for_each_sequence([](const auto& items, const cut_sequence& data) {
    const auto [best, average, spread] = items | reduce_all(argmin(), mean(), variance());
    if (data.whole.empty()) {
      EXPECT_TRUE(!best && std::isnan(average) && std::isnan(spread));
      return;
    }
    const auto n = static_cast<double>(data.whole.size());
    const double exact =
        static_cast<double>(std::reduce(data.whole.begin(), data.whole.end(), index_t{0})) / n;
    double squares = 0;
    for (const int value : data.whole) squares += (value - exact) * (value - exact);
    EXPECT_EQ(best, std::ranges::min_element(data.whole) - data.whole.begin());
    EXPECT_NEAR(average, exact, 1e-9 * (1 + std::abs(exact)));
    EXPECT_NEAR(spread, squares / n, 1e-9 * squares / n);
  });
}

TEST(ShardComposing, AdaptorsCachesPlansAndPrinting) {
  const auto best_first = adaptor([](const auto& in) { return in | sort(_1 > _2); });
  const auto items =
      shard(MPI_COMM_WORLD, iota(2 * test::rank(), (2 * test::rank()) + 2)) | on(host);
  const int last = (2 * test::ranks()) - 1;
  EXPECT_EQ(items | (cache() | best_first | indices() | first()), last);
  EXPECT_THAT(items | best_first | explain(sum()), testing::HasSubstr("MPI_"));

  std::ostringstream text;
  text << (items | best_first);
  const int own = last - (2 * test::rank());
  EXPECT_EQ(text.str(), "[" + std::to_string(own) + ", " + std::to_string(own - 1) + "]");
}

}  // namespace
