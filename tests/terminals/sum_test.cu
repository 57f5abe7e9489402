#include <concepts>
#include <cstdint>

#include "support/oracle.hpp"

#if !defined(SLUICE_BACKEND_HOST)
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

namespace {

using namespace sluice;
using Sum = test::on_device;

template <class T>
using sum_of = decltype(std::vector<T>{} | sum());

static_assert(std::same_as<sum_of<std::int8_t>, std::int64_t>);
static_assert(std::same_as<sum_of<unsigned>, std::uint64_t>);
static_assert(std::same_as<sum_of<float>, float>);
static_assert(
    std::same_as<sum_of<cuda::std::tuple<bool, double>>, cuda::std::tuple<std::int64_t, double>>);

TEST_F(Sum, AddsTheItems) {
  test::expect_folded(sum(), std::int64_t{0},
                      [](std::int64_t total, index_t, int value) { return total + value; });
}

TEST_F(Sum, WidensIntegers) {
  const auto items = test::buffer_of<int>({2'000'000'000, 2'000'000'000, -1});
  test::expect_value(items | where(_1 >= 0), sum(), std::int64_t{4'000'000'000});
}

TEST_F(Sum, RepeatsExactly) {
  std::vector<float> values = test::random_items<float>(300'001, -999, 999);
  double exact = 0;
  for (float& value : values) exact += value /= 7;
  const thrust::device_vector<float> items(values);
  test::for_each_waiting_route([&](const test::route& way) {
    const float total = items | test::on(way) | sum();
    EXPECT_NEAR(total, exact, 0.5);
    for (int i = 0; i < 3; ++i) EXPECT_EQ(items | test::on(way) | sum(), total);
  });
}

#if !defined(SLUICE_BACKEND_HOST)
TEST_F(Sum, AddsHalvesAsFloats) {
  // A half total would stop at 2048, and a bfloat16 one at 256.
  const thrust::device_vector<__half> halves(std::vector<__half>(4099, __half(1.F)));
  test::expect_value(halves, sum(), 4099.F);
  EXPECT_EQ(std::vector<__nv_bfloat16>(4099, __nv_bfloat16(1.F)) | sum(), 4099.F);
}
#endif

TEST(SumOnHost, AddsInTheNamedType) {
  const std::vector<float> items{1 << 24, 1, 1, 1};
  EXPECT_EQ(items | sum<double>(), (1 << 24) + 3);
  EXPECT_EQ(std::vector<int>({200, 100}) | sum<std::uint8_t>(), 300 - 256);
}

TEST(SumOnHost, AddsTuplesByElement) {
  const std::vector<float> items{0.5F, 0.25F, 2};
  EXPECT_EQ(items | with_indices() | sum(), test::tagged<float>(3, 2.75F));
}

}  // namespace
