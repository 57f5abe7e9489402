#include <thrust/host_vector.h>
#include <thrust/universal_vector.h>

#include "support/expect.hpp"

namespace {

using namespace sluice;
using Vector = test::on_device;

TEST_F(Vector, IsBorrowedAndLookedAtWhenThePipelineRuns) {
  thrust::device_vector<int> items;
  const auto positive = items | where(_1 > 0);
  test::expect_stored(positive, std::vector<int>{});
  items = std::vector<int>{3, -1, 4};
  test::expect_stored(positive, std::vector<int>{3, 4});
}

TEST_F(Vector, IsOwnedIfItIsATemporary) {
  const auto positive = thrust::device_vector<int>(std::vector<int>{3, -1, 4}) | where(_1 > 0);
  const thrust::device_vector<int> reuses_freed_memory(3, 9);
  test::expect_returned(positive, std::vector<int>{3, 4});
}

TEST_F(Vector, UniversalOneRunsOnEitherSide) {
  const std::vector<int> values{3, -1, 4};
  thrust::universal_vector<int> items(values.begin(), values.end());
  test::expect_stored(items | where(_1 > 0), std::vector<int>{3, 4});

  std::vector<int> out(3);
  items | into(out);
  EXPECT_EQ(out, values);
  iota(3) | on(host) | into(items);
  test::expect_stored(items | where(_1 > 0), std::vector<int>{1, 2});
}

TEST(VectorOnHost, ThrustsAndTheStandardOneMix) {
  thrust::host_vector<int> out(4, 7);
  std::vector<int>{1, 2, 3} | into(out);
  EXPECT_EQ(out | to<std::vector>(), (std::vector<int>{1, 2, 3, 7}));
}

}  // namespace
