// The radix sort's routes and tiles, the digits that it skips, and the payloads that it carries.
#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <random>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using RadixSort = test::on_device;

/// Around the least tile, the longest input of one launch, and two and four of the longest tiles,
/// which are a wave where a test's inputs count as long.
std::vector<index_t> radix_lengths() {
  if (test::light()) return {0, 2049, 8193, 36'865};
  std::vector<index_t> lengths{0, 1, 300'007};
  for (const index_t edge : {2048, 4096, 8192, 24'576, 36'864, 73'728}) {
    lengths.insert(lengths.end(), {edge - 1, edge, edge + 1});
  }
  return lengths;
}

/// Keys that differ only in the bits of `mask`.
template <std::integral Key>
std::vector<Key> masked_keys(index_t n, std::uint64_t mask) {
  std::mt19937_64 generator(n);
  std::vector<Key> keys(n);
  for (Key& key : keys) key = static_cast<Key>((generator() & mask) | (0xA5C3A5C3A5C3A5C3 & ~mask));
  return keys;
}

template <std::integral Key, std::strict_weak_order<Key, Key> Order>
void expect_pairs_sorted(index_t n, std::uint64_t mask, Order order) {
  SCOPED_TRACE(testing::Message() << n << " keys in the mask " << std::hex << mask);
  const auto keys = masked_keys<Key>(n, mask);
  std::vector<int> places(n);
  std::iota(places.begin(), places.end(), 0);
  const auto device_keys = test::buffer_of(keys);
  const auto device_places = test::buffer_of(places);
  std::ranges::stable_sort(places, order, [&](int place) { return keys[place]; });
  std::vector<Key> sorted(n);
  std::ranges::transform(places, sorted.begin(), [&](int place) { return keys[place]; });
  // The sort writes straight to these, and must stop at the real length.
  sorted.resize(device_keys.capacity(), static_cast<Key>(-1));
  places.resize(device_keys.capacity(), -1);

  buffer<Key> out_keys(device_keys.capacity());
  buffer<int> out_places(device_keys.capacity());
  test::for_each_route([&](const test::route& way) {
    test::poison(out_keys.data(), out_keys.capacity());
    test::poison(out_places.data(), out_places.capacity());
    test::run(way, zip(device_keys, device_places) | sort_by(_1, order),
              into(zip(out_keys, out_places)));
    EXPECT_EQ(out_keys.size(), n);
    EXPECT_TRUE(test::same_items(test::download(out_keys.data(), out_keys.capacity()), sorted));
    EXPECT_TRUE(test::same_items(test::download(out_places.data(), out_keys.capacity()), places));
  });
}

TEST_F(RadixSort, IsStableAtEveryEdge) {
  for (const index_t n : radix_lengths()) {
    expect_pairs_sorted<int>(n, 0x83'01'07'FF, std::less<>{});
    expect_pairs_sorted<std::int64_t>(n, ~std::uint64_t{0}, std::greater<>{});
  }
}

TEST_F(RadixSort, EndsInTheOutputWhicheverDigitsAreSkipped) {
  for (const std::uint64_t mask : {0x0U, 0xFFU, 0xFF00'0000U, 0x0100'FF00U, 0x80'01'00'01U}) {
    expect_pairs_sorted<int>(10'001, mask, std::less<>{});
    expect_pairs_sorted<std::int64_t>(10'001, mask << 24, std::greater<>{});
  }
}

TEST_F(RadixSort, HeavyInputsTakeSeveralWavesOfTheWholeGpu) {
  expect_pairs_sorted<int>(5'000'011, 0xFFFF'FFFF, std::less<>{});
}

struct three_marks {
  std::uint8_t low, middle, high;

  bool operator==(const three_marks&) const = default;
};

TEST_F(RadixSort, CarriesAnOddPayloadBeforeItsKey) {
  for (const index_t n : {100, 20'001}) {
    const auto keys = masked_keys<std::int8_t>(n, 0xFF);
    std::vector<three_marks> marks;
    std::vector<cuda::std::tuple<three_marks, std::int8_t>> expected;
    for (index_t i = 0; i < n; ++i) {
      marks.push_back({static_cast<std::uint8_t>(i), static_cast<std::uint8_t>(i >> 8), 7});
      expected.emplace_back(marks.back(), keys[i]);
    }
    std::ranges::stable_sort(expected, {}, [](const auto& x) { return cuda::std::get<1>(x); });
    const auto device_keys = test::buffer_of(keys);
    const auto device_marks = test::buffer_of(marks);
    test::expect_stored(zip(device_marks, device_keys) | sort_by(_2), expected);
  }
}

}  // namespace
