// The kernels that scan and reduce runs in one pass, with heads on and beside every edge.
#include <cuda/std/array>
#include <functional>

#include "support/groups.hpp"
#include "support/oracle.hpp"

namespace {

using namespace sluice;
using RunKernels = test::on_device;

/// Of items of 4 bytes.
constexpr int run_lane = 21;
constexpr int run_warp = run_lane * 32;
constexpr int run_tile = run_warp * 8;

template <class T, std::invocable<T, T> Op>
void expect_runs(int n, int run, const std::vector<T>& values, Op op) {
  SCOPED_TRACE(testing::Message() << n << " items in runs of " << run);
  std::vector<int> keys(n);
  std::vector<T> running;
  std::vector<cuda::std::tuple<int, T>> totals;
  for (int i = 0; i < n; ++i) {
    keys[i] = i / run;
    running.push_back(i % run == 0 ? values[i] : op(running.back(), values[i]));
    if (i % run == run - 1 || i == n - 1) totals.emplace_back(keys[i], running.back());
  }
  const auto device_keys = test::buffer_of(keys);
  const auto device_values = test::buffer_of(values);
  test::expect_stored(zip(device_keys, device_values) | scan_by_key(op) | transform(_2), running);
  test::expect_stored(zip(device_keys, device_values) | reduce_by_key(op), totals);
}

TEST_F(RunKernels, KeepTheOrderOfOperandsAtEveryEdge) {
  for (const int edge : {run_lane, run_warp, run_tile}) {
    for (const int beside : {-1, 0, 1}) {
      if (test::light() && beside != 0) continue;
      for (const int n : {edge + beside, 3 * edge}) {
        for (const int run : {1, edge + beside, 4 * edge}) {
          expect_runs(n, run, test::random_maps(n), test::compose_maps{});
        }
      }
    }
  }
}

// Unlike those above, these take the paths for numbers, with a head at every place in a lane.
TEST_F(RunKernels, AddFloatsInRunsOfEveryLength) {
  constexpr int n = (2 * run_tile) + 30;
  const auto digits = test::random_items<int>(n, 1, 9);
  const std::vector<float> values(digits.begin(), digits.end());
  for (const int run : {2, 5, run_lane + 1}) expect_runs(n, run, values, cuda::std::plus<>{});
}

TEST_F(RunKernels, HeavyRunsCrossSeveralLookBackWindows) {
  constexpr int n = (700 * run_tile) + 5;
  const auto maps = test::random_maps(n);
  for (const int run : {1000, (150 * run_tile) + 1})
    expect_runs(n, run, maps, test::compose_maps{});
}

struct compose_ends {
  template <std::size_t Size>
  SLUICE_FN cuda::std::array<int, Size> operator()(cuda::std::array<int, Size> f,
                                                   const cuda::std::array<int, Size>& g) const {
    f.front() = test::compose_maps{}(f.front(), g.front());
    f.back() = g.back();
    return f;
  }
};

template <std::size_t Size>
void expect_runs_of_records() {
  constexpr int n = 2500;
  std::vector<cuda::std::array<int, Size>> records;
  for (const int map : test::random_maps(n)) records.emplace_back().fill(map);
  for (const int run : {5, 1001}) expect_runs(n, run, records, compose_ends{});
}

TEST_F(RunKernels, TakeTheLargestRecordsThatFitAndLeaveLargerOnesToOthers) {
  expect_runs_of_records<12>();
  expect_runs_of_records<13>();
}

}  // namespace
