#include <cstdint>
#include <cuda/std/tuple>
#include <numeric>

#include "support/expect.hpp"
#include "support/groups.hpp"

namespace {

using namespace sluice;
using ReduceByKey = test::on_device;

template <class Total, class Op>
std::vector<cuda::std::tuple<int, Total>> serial_run_totals(const std::vector<int>& keys,
                                                            const std::vector<int>& values, Op op) {
  std::vector<cuda::std::tuple<int, Total>> totals;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || keys[i] != keys[i - 1]) {
      totals.emplace_back(keys[i], values[i]);
    } else {
      cuda::std::get<1>(totals.back()) = op(cuda::std::get<1>(totals.back()), values[i]);
    }
  }
  return totals;
}

TEST_F(ReduceByKey, AddsEachRunIn64Bits) {
  test::for_each_grouping([](const std::vector<int>& offsets) {
    const auto keys = test::keys_for(offsets);
    const auto values = test::random_items<int>(offsets.back(), 1 << 29, 1 << 30);
    const auto device_keys = test::buffer_of(keys);
    const auto device_values = test::buffer_of(values);
    test::expect_items(zip(device_keys, device_values) | reduce_by_key(),
                       serial_run_totals<std::int64_t>(keys, values, std::plus<>{}));
  });
}

TEST_F(ReduceByKey, KeepsTheOrderOfOperands) {
  test::for_each_grouping([](const std::vector<int>& offsets) {
    const auto keys = test::keys_for(offsets);
    const auto maps = test::random_maps(offsets.back());
    const auto device_keys = test::buffer_of(keys);
    const auto device_maps = test::buffer_of(maps);
    test::expect_stored(zip(device_keys, device_maps) | reduce_by_key(test::compose_maps{}),
                        serial_run_totals<int>(keys, maps, test::compose_maps{}));
  });
}

TEST_F(ReduceByKey, JoinsRunsAcrossAFilterAndKeepsOrigins) {
  const auto keys = test::buffer_of<int>({4, 1, 2, 1, 3, 3});
  const auto values = test::buffer_of<int>({0, 10, 0, 5, 2, 4});
  using placed_total = cuda::std::tuple<index_t, cuda::std::tuple<int, std::int64_t>>;
  test::expect_stored(zip(keys, values) | where(_2 > 0) | reduce_by_key() | with_indices(),
                      std::vector<placed_total>{{1, {1, 15}}, {4, {3, 6}}});
}

TEST(ReduceByKeyOnHost, TakesTuplesAsKeysAndValues) {
  const std::vector<int> a{1, 1, 1};
  const std::vector<char> b{'x', 'x', 'y'};
  const std::vector<float> c{0.5F, 0.25F, 2};
  using row = cuda::std::tuple<cuda::std::tuple<int, char>, cuda::std::tuple<float, std::int64_t>>;
  const std::vector<row> totals = zip(zip(a, b), zip(c, a)) | reduce_by_key();
  EXPECT_EQ(totals, (std::vector<row>{{{1, 'x'}, {0.75F, 2}}, {{1, 'y'}, {2.0F, 1}}}));
}

}  // namespace
