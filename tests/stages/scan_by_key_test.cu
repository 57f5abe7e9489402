#include <cstdint>
#include <cuda/std/tuple>

#include "support/expect.hpp"
#include "support/groups.hpp"

namespace {

using namespace sluice;
using ScanByKey = test::on_device;

std::vector<cuda::std::tuple<int, int>> serial_composed_maps(const std::vector<int>& keys,
                                                             const std::vector<int>& maps) {
  std::vector<cuda::std::tuple<int, int>> totals;
  int total = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    total = i == 0 || keys[i] != keys[i - 1] ? maps[i] : test::compose_maps{}(total, maps[i]);
    totals.emplace_back(keys[i], total);
  }
  return totals;
}

TEST_F(ScanByKey, RestartsWithEachRunAndKeepsTheOrderOfOperands) {
  test::for_each_grouping([](const std::vector<int>& offsets) {
    const auto keys = test::keys_for(offsets);
    const auto maps = test::random_maps(offsets.back());
    const auto device_keys = test::buffer_of(keys);
    const auto device_maps = test::buffer_of(maps, 2000);
    test::expect_stored(zip(device_keys, device_maps) | scan_by_key(test::compose_maps{}),
                        serial_composed_maps(keys, maps));
  });
}

TEST_F(ScanByKey, StoresItsTotalsAloneEvenInPlace) {
  const thrust::device_vector<int> keys{4, 4, 1, 1, 1};
  thrust::device_vector<float> values{1, 2, 4, 8, 16};
  const auto totals = zip(keys, values) | scan_by_key() | transform(_2);
  const std::vector<float> expected{1, 3, 4, 12, 28};
  test::expect_stored(totals, expected);
  totals | into(values);
  EXPECT_EQ(test::download(values.data().get(), 5), expected);
}

TEST_F(ScanByKey, AddsIn64BitsAcrossAFilterAndKeepsOrigins) {
  constexpr int big = 2'000'000'000;
  const auto keys = test::buffer_of<int>({4, 1, 2, 1, 3});
  const auto values = test::buffer_of<int>({0, big, 0, big, 2});
  using placed_total = cuda::std::tuple<index_t, cuda::std::tuple<int, std::int64_t>>;
  test::expect_returned(
      zip(keys, values) | where(_2 > 0) | scan_by_key() | with_indices(),
      std::vector<placed_total>{{1, {1, big}}, {3, {1, 4'000'000'000}}, {4, {3, 2}}});
}

}  // namespace
