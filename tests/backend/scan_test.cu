// The scan kernel's tiles and rounds, for items of every size and ops that are not commutative.
#include <cstdint>
#include <cuda/std/array>
#include <numeric>

#include "support/groups.hpp"
#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Scan = test::on_device;

constexpr index_t lane_items = 7;
constexpr index_t round_items = lane_items * 32;
constexpr index_t short_tile = round_items * 8;

/// Around a lane, a round and a tile; past one look-back window; and with several rounds a warp.
std::vector<index_t> scan_lengths() {
  std::vector<index_t> lengths{0, 1};
  for (const index_t edge : {lane_items, round_items, short_tile, 2 * short_tile}) {
    lengths.insert(lengths.end(), {edge - 1, edge, edge + 1});
  }
  lengths.insert(lengths.end(), {32 * short_tile, (32 * short_tile) + 1, (40 * short_tile) + 3});
  if (!test::light()) lengths.insert(lengths.end(), {514 * short_tile, (3100 * short_tile) + 225});
  return lengths;
}

TEST_F(Scan, KeepsTheOrderOfItsTermsAtEveryEdge) {
  constexpr int init = test::compose_maps::real | 0x0305;
  for (const index_t n : scan_lengths()) {
    SCOPED_TRACE(n);
    const auto maps = test::random_maps(n);
    const auto items = test::buffer_of(maps);
    std::vector<int> expected(maps.size());
    std::inclusive_scan(maps.begin(), maps.end(), expected.begin(), test::compose_maps{});
    test::expect_stored(items | inclusive_scan(test::compose_maps{}), expected);
    std::exclusive_scan(maps.begin(), maps.end(), expected.begin(), init, test::compose_maps{});
    test::expect_stored(items | exclusive_scan(init, test::compose_maps{}), expected);
  }
}

// Short scans on one context take turns with its words, and each clears those of the one before.
TEST_F(Scan, FindsNoTotalsOfEarlierScansOfAnyLengthOrType) {
  const index_t most = (test::light() ? 70 : 500) * short_tile;
  buffer<int> items(most);
  int step = 0;
  for (const index_t n : {most, 2 * short_tile, index_t{5}, most, 33 * short_tile, most}) {
    SCOPED_TRACE(n);
    repeat(++step, n) | into(items);
    ASSERT_EQ(items.size(), n);
    std::vector<int> expected(n, step);
    std::inclusive_scan(expected.begin(), expected.end(), expected.begin());
    test::expect_stored(items | inclusive_scan(_1 + _2), expected);
    test::expect_stored(items | inclusive_scan(),
                        std::vector<index_t>(expected.begin(), expected.end()));
  }
}

TEST_F(Scan, WidensItemsThatAreNotAlignedAndWritesThroughLaterStages) {
  for (const index_t n : scan_lengths()) {
    SCOPED_TRACE(n);
    const auto values = test::random_items<std::int8_t>(n + 1, -100, 127);
    const thrust::device_vector<std::int8_t> items(values);
    for (const int skipped : {0, 1}) {
      std::vector<int> expected(n);
      int total = 0;
      for (index_t i = 0; i < n; ++i) expected[i] = 2 * (total += values[i + skipped]);
      const auto part = device_span(items.data().get() + skipped, n);
      test::expect_stored(part | inclusive_scan() | transform(_1 * 2), expected);
    }
  }
}

TEST_F(Scan, AppendsWhatFits) {
  const auto ones = test::buffer_of(std::vector<int>(5000, 1));
  const thrust::device_vector<int> keys(5000);
  std::vector<int> expected(3000);
  std::iota(expected.begin(), expected.end(), 0);
  const auto expect_cut = [&](const auto& totals) {
    test::for_each_route([&](const test::route& way) {
      auto out = test::buffer_of(std::vector{0}, 2999);
      test::expect_error<capacity_error>([&] { test::run(way, totals, append_to(out)); },
                                         "5001 items");
      EXPECT_TRUE(test::same_items(test::download(out.data(), out.size()), expected));
    });
  };
  expect_cut(ones | inclusive_scan());
  expect_cut(zip(keys, ones) | scan_by_key() | transform(_2));
}

template <std::size_t Size>
using maps_record = cuda::std::array<int, Size>;

struct compose_records {
  template <std::size_t Size>
  SLUICE_FN maps_record<Size> operator()(maps_record<Size> f, const maps_record<Size>& g) const {
    for (std::size_t i = 0; i < Size; ++i) f[i] = test::compose_maps{}(f[i], g[i]);
    return f;
  }
};

template <std::size_t Size>
void expect_records_scanned() {
  for (const index_t n : {1, 255, 256, 257, 9001}) {
    const auto maps = test::random_maps(n * index_t{Size});
    std::vector<maps_record<Size>> records(n);
    for (std::size_t i = 0; i < maps.size(); ++i) records[i / Size][i % Size] = maps[i];
    const auto items = test::buffer_of(records);
    std::partial_sum(records.begin(), records.end(), records.begin(), compose_records{});
    test::expect_stored(items | inclusive_scan(compose_records{}), records);
  }
}

TEST_F(Scan, TakesRecords) {
  expect_records_scanned<5>();
  expect_records_scanned<9>();
}

TEST_F(Scan, TakesNanOnlyWhenNothingElseIsLeft) {
  std::vector<float> values(5000, test::nan);
  values[1] = 1;
  values[3000] = 20;
  std::vector<float> expected(4999, 1);
  std::fill(expected.begin() + 2999, expected.end(), 20);
  const thrust::device_vector<float> items(values);
  test::expect_stored(items | inclusive_scan(cuda::maximum<>{}) | drop(1), expected);
}

}  // namespace
