// Long floating-point totals are as exact as sum(), and running ones do not step down.
#include <algorithm>

#include "support/data.hpp"
#include "support/expect.hpp"
#include "support/fixtures.hpp"

namespace {

using namespace sluice;

TEST(RoundingOnHost, HeavyTotalsOfEveryKindStayClose) {
  constexpr int n = 36'000'000;
  constexpr double total = n * double{0.1F};
  const auto tenths = repeat(0.1F, n);
  const auto keyed = zip(repeat(1, n), tenths) | on(host);
  const auto add = [](float a, float b) { return a + b; };
  EXPECT_NEAR(columns(matrix(tenths, n / 2, 2)) | on(host) | each(sum()) | first(0), total / 2,
              total / 2 * 1e-5);
  EXPECT_NEAR(keyed | reduce_by_key(_1 + _2) | transform(_2) | first(0), total, total * 1e-5);
  EXPECT_NEAR(keyed | reduce_by_key(add) | transform(_2) | first(0), total, total * 1e-5);
  EXPECT_NEAR(tenths | on(host) | reduce(0.F, add), total, total * 1e-5);
}

using Rounding = test::on_device;

TEST_F(Rounding, HeavySumsOfRowsColumnsAndRunsStayClose) {
  constexpr int n = 36'000'000;
  constexpr double total = n * double{0.1F};
  const auto tenths = repeat(0.1F, n);
  EXPECT_NEAR(rows(matrix(tenths, 2, n / 2)) | each(sum()) | first(0), total / 2, total / 2 * 1e-5);
  EXPECT_NEAR(columns(matrix(tenths, n / 2, 2)) | each(sum()) | first(0), total / 2,
              total / 2 * 1e-5);
  EXPECT_NEAR(zip(repeat(1, n), tenths) | reduce_by_key(_1 + _2) | transform(_2) | first(0), total,
              total * 1e-5);
}

/// Counts the places in each group of `size` where a total falls, or moves on adding 0.
int false_steps(const std::vector<float>& weights, const std::vector<float>& totals, int size) {
  int steps = 0;
  for (int i = 0; i < std::ssize(weights); ++i) {
    if (i % size == 0) continue;
    if (weights[i] == 0 ? totals[i] != totals[i - 1] : totals[i] < totals[i - 1]) ++steps;
  }
  return steps;
}

TEST_F(Rounding, RunningSumsOfWeightsNeverStepDown) {
  const int size = test::light() ? 5000 : 250'000;
  const int n = 4 * size;
  std::vector<float> weights = test::random_items<float>(n, -(1 << 23), (1 << 24) - 1);
  for (float& weight : weights) weight = std::max(weight, 0.F) / (1 << 24);
  std::vector<float> across(n);
  for (int i = 0; i < n; ++i) across[(i % size * 4) + (i / size)] = weights[i];
  const thrust::device_vector<float> in_rows(weights);
  const thrust::device_vector<float> in_columns(across);
  const auto expect_steady = [&](const auto& totals, int group) {
    test::for_each_waiting_route([&](const test::route& way) {
      const auto got = totals | test::on(way) | to<std::vector>();
      EXPECT_EQ(false_steps(weights, got, group), 0);
      EXPECT_TRUE(test::same_items(totals | test::on(way) | to<std::vector>(), got));
      EXPECT_NEAR(got.back(), group / 3.0, group / 50.0);
    });
  };
  expect_steady(in_rows | inclusive_scan(), n);
  expect_steady(rows(matrix(in_rows, 4, size)) | each(inclusive_scan(_1 + _2)), size);
  expect_steady(columns(matrix(in_columns, size, 4)) | each(inclusive_scan()), size);
}

}  // namespace
