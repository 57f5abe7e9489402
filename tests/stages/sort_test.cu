#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Sort = test::on_device;

/// The positions of `values` after a stable sort.
template <class T, class Before>
std::vector<int> serial_argsort(const std::vector<T>& values, Before before) {
  std::vector<int> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, before, [&](int i) { return values[i]; });
  return order;
}

template <class Before>
auto stably_sorted(Before before) {
  return [before](test::tagged_items<int> in) {
    std::ranges::stable_sort(in, before, [](const auto& x) { return cuda::std::get<1>(x); });
    return in;
  };
}

struct by_tens {
  SLUICE_FN bool operator()(int a, int b) const { return a / 10 < b / 10; }
};

/// Orders sevens, or else everything before everything, and records any other item.
struct suspicious_order {
  int* strays;
  bool always;

  SLUICE_FN bool operator()(int a, int b) const {
    if (a != 7 || b != 7) *strays = 1;
    return always;
  }
};

/// Both zeros, both infinities, subnormals, and NaNs of both signs with several payloads.
template <class T>
std::vector<T> awkward_numbers(index_t n) {
  using limits = std::numeric_limits<T>;
  const auto payload = static_cast<T>(std::nanf("123"));
  const std::vector<T> kinds{
      T{0},   limits::infinity(),  limits::quiet_NaN(), payload, limits::max(),
      T{1.5}, limits::denorm_min()};
  std::vector<T> values;
  for (const int draw : test::random_items<int>(n, 0, 13)) {
    values.push_back(std::copysign(kinds[draw / 2], draw % 2 == 0 ? T{1} : T{-1}));
  }
  return values;
}

template <class Before>
auto nan_last(Before before) {
  return [before](auto a, auto b) { return std::isnan(b) ? !std::isnan(a) : before(a, b); };
}

TEST_F(Sort, IsStableAndKeepsOrigins) { test::expect_stage(sort(), stably_sorted(std::less<>{})); }

TEST_F(Sort, IsStableWithAComparator) {
  test::expect_stage(sort(by_tens{}), stably_sorted(by_tens{}));
}

TEST_F(Sort, MergesAtEveryTileEdge) {
  constexpr index_t tile = 11 * 256;
  for (const index_t n : {index_t{10}, index_t{11}, index_t{12}, tile - 1, tile, tile + 1, 2 * tile,
                          (2 * tile) + 1, (5 * tile) - 1}) {
    const auto values = test::random_items<int>(n, 0, 999);
    const thrust::device_vector<int> items(values);
    test::expect_stored(items | sort(by_tens{}) | indices<int>(),
                        serial_argsort(values, by_tens{}));
  }
}

TEST_F(Sort, MergesItemsAloneAtEveryTileEdge) {
  constexpr index_t tile = 17 * 256;
  for (const index_t n : {index_t{16}, index_t{17}, index_t{18}, tile - 1, tile, tile + 1,
                          (2 * tile) + 1, (5 * tile) - 1}) {
    auto values = test::random_items<int>(n, 0, 999);
    const thrust::device_vector<int> items(values);
    std::ranges::stable_sort(values, by_tens{});
    test::expect_stored(items | sort(by_tens{}), values);
  }
}

TEST_F(Sort, PutsNanLastAndTiesTheZerosInAnArgsort) {
  for (const index_t n : {0, 1, 100, 20'001}) {
    const auto values = awkward_numbers<float>(n);
    const thrust::device_vector<float> items(values);
    test::expect_items(items | sort() | indices(), serial_argsort(values, nan_last(std::less<>{})));
  }
}

TEST_F(Sort, KeepsEveryBitOfTheValues) {
  for (const index_t n : {100, 20'001}) {
    auto values = awkward_numbers<double>(n);
    const auto items = test::buffer_of(values);
    std::ranges::stable_sort(values, nan_last(std::greater<>{}));
    test::for_each_route([&](const test::route& way) {
      buffer<double> out(n);
      test::run(way, items | sort(thrust::greater<double>{}), into(out));
      const auto bits = [](double x) { return std::bit_cast<std::uint64_t>(x); };
      EXPECT_TRUE(
          std::ranges::equal(test::download(out.data(), out.size()), values, {}, bits, bits));
    });
  }
}

TEST_F(Sort, RebuildsTuplesOfIntegersFromTheirBits) {
  using record = cuda::std::tuple<std::int8_t, cuda::std::tuple<bool, std::uint16_t>, int>;
  std::vector<record> records;
  for (const int draw : test::random_items<int>(500, -70'000, 70'000)) {
    records.emplace_back(draw % 3, cuda::std::tuple<bool, std::uint16_t>(draw % 2 == 0, draw % 5),
                         draw);
  }
  const auto items = test::buffer_of(records);
  std::ranges::sort(records, std::greater<>{});
  test::expect_stored(items | sort(std::greater<>{}), records);
}

TEST_F(Sort, WorksInPlace) {
  const auto values = test::random_items<std::int8_t>(10'000, -128, 127);
  auto expected = values;
  std::ranges::sort(expected);
  test::for_each_route([&](const test::route& way) {
    thrust::device_vector<std::int8_t> items(values);
    test::run(way, items | sort(), into(items));
    EXPECT_TRUE(test::same_items(test::download(items.data().get(), 10'000), expected));
  });
}

TEST_F(Sort, ShowsAComparatorOnlyRealItemsEvenIfItIsNoOrder) {
  thrust::device_vector<int> strays(1);
  for (const index_t n : {1, 5, 129, 4097}) {
    const std::vector<int> sevens(n, 7);
    const auto items = test::buffer_of(sevens, 5000);
    for (const bool always : {false, true}) {
      test::expect_stored(items | sort(suspicious_order{strays.data().get(), always}), sevens);
    }
  }
  EXPECT_EQ(strays[0], 0);
}

TEST_F(Sort, TakesItemsWithNoDefaultConstructor) {
  using test::labelled;
  const auto items = test::buffer_of<labelled>({labelled(2), labelled(3), labelled(1)});
  test::expect_stored(items | sort(), std::vector{labelled(1), labelled(2), labelled(3)});
}

template <class T>
void expect_both_directions(const std::vector<T>& values) {
  EXPECT_EQ(values | sort(std::ranges::less{}) | indices() | to<std::vector<int>>(),
            serial_argsort(values, nan_last(std::less<>{})));
  EXPECT_EQ(values | sort(std::greater<>{}) | indices() | to<std::vector<int>>(),
            serial_argsort(values, nan_last(std::greater<>{})));
}

TEST(SortOnHost, OrdersTheExtremesOfEachType) {
  expect_both_directions(awkward_numbers<float>(70'000));
  expect_both_directions(awkward_numbers<double>(100));
  expect_both_directions(std::vector<std::int64_t>{0, INT64_MAX, -1, INT64_MIN, 1, -1});
  expect_both_directions(std::vector<std::uint16_t>{0x8000, 0xFFFF, 0, 0x7FFF, 0});
}

TEST(SortOnHost, ConvertsKeysAsATypedComparatorDoes) {
  const std::vector<float> values{1.75F, 0.5F, 1.25F};
  EXPECT_EQ(values | sort(std::less<int>{}) | to<std::vector>(), (std::vector{0.5F, 1.75F, 1.25F}));
}

TEST(SortOnHost, PutsNanLastInTuples) {
  const std::vector<cuda::std::tuple<int, float>> pairs{{1, test::nan}, {1, 2}, {0, 9}, {1, -2}};
  EXPECT_EQ(pairs | sort() | indices() | to<std::vector<int>>(), (std::vector{2, 3, 1, 0}));
  EXPECT_EQ(pairs | sort(std::greater<>{}) | indices() | to<std::vector<int>>(),
            (std::vector{1, 3, 0, 2}));
}

TEST(SortOnHost, LosesNothingIfTheComparatorThrows) {
  std::vector<int> items{3, 1, 4, 2, 9, 5};
  const auto refuses = [](int a, int b) {
    return a + b == 5 && a * b == 6 ? throw std::domain_error("2 and 3") : a < b;
  };
  EXPECT_THROW(items | sort(refuses) | into(items), std::domain_error);
  EXPECT_EQ(items, (std::vector<int>{3, 1, 4, 2, 9, 5}));
}

TEST(SortOnHost, SortsItemsThatOwnMemory) {
  const std::vector<std::string> words{"pear", "a word too long to be stored inline", "fig"};
  EXPECT_EQ(words | sort() | to<std::vector>(), (std::vector{words[1], words[2], words[0]}));
}

TEST(SortOnHost, WritesIndicesStraightToTheDestination) {
  const std::vector<int> values{30, 10, 20};
  std::vector<int> order(4, -1);
  values | sort() | indices() | into(order);
  EXPECT_EQ(order, (std::vector{1, 2, 0, -1}));
  values | reverse() | sort() | indices() | into(order);
  EXPECT_EQ(order, (std::vector{1, 2, 0, -1}));
  values | sort() | indices() | transform(_1 * 2) | into(order);
  EXPECT_EQ(order, (std::vector{2, 4, 0, -1}));
}

TEST(SortOnHost, RefusesMoreItemsThanItCanNumber) {
  test::expect_error<size_error>(
      [] { (void)(iota(index_t{1} << 32) | on(host) | sort() | count()); },
      "sort: there can be 4294967296 items");
}

}  // namespace
