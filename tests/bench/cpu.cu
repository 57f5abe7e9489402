// Host pipelines on 1, 2 and all threads. "Other" is the best serial loop.
#include <omp.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <string>
#include <unordered_map>
#include <vector>

#include "bench/harness.cuh"

namespace bench {
namespace {

using namespace sluice;

constexpr int cpu_items = 1 << 26;
constexpr int cpu_samples = 5;

template <class T>
std::vector<T> host_items() {
  return random_items<T>(cpu_items, 100) | to<std::vector>();
}

void time_on_threads(row& bench, int threads, const work& ours, const work& loop) {
  const int before = omp_get_max_threads();
  omp_set_num_threads(threads);
  bench.time_wall("sluice", ours, cpu_samples);
  omp_set_num_threads(before);
  bench.time_wall("other", loop, cpu_samples);
}

void cpu_indices(row& bench, int threads, float limit) {
  const auto items = host_items<float>();
  std::vector<int> ours(cpu_items);
  std::vector<int> theirs(cpu_items);
  int our_count = 0;
  int their_count = 0;
  const work select = [&] { items | where(_1 < limit) | indices() | into(ours, &our_count); };
  const work branchless = [&, data = items.data(), out = theirs.data(), limit] {
    int count = 0;
    for (int i = 0; i < cpu_items; ++i) {
      out[count] = i;
      count += data[i] < limit ? 1 : 0;
    }
    their_count = count;
  };
  select();
  branchless();
  row::require(std::equal(ours.begin(), ours.begin() + our_count, theirs.begin(),
                          theirs.begin() + their_count),
               "the results differ");
  time_on_threads(bench, threads, select, branchless);
}

void cpu_sum(row& bench, int threads) {
  const auto items = host_items<int>();
  std::int64_t ours = 0;
  std::int64_t theirs = 0;
  const work fold = [&] { ours = items | where(_1 > 50) | sum(); };
  const work loop = [&] {
    std::int64_t total = 0;
    for (const int value : items) total += value > 50 ? value : 0;
    theirs = total;
  };
  fold();
  loop();
  row::require(ours == theirs, "the results differ");
  time_on_threads(bench, threads, fold, loop);
}

void cpu_scan(row& bench, int threads) {
  const auto items = host_items<std::int64_t>();
  std::vector<std::int64_t> ours(cpu_items);
  std::vector<std::int64_t> theirs(cpu_items);
  const work scan = [&] { items | inclusive_scan() | into(ours); };
  const work loop = [&] { std::inclusive_scan(items.begin(), items.end(), theirs.begin()); };
  scan();
  loop();
  row::require(ours == theirs, "the results differ");
  time_on_threads(bench, threads, scan, loop);
}

void cpu_group_by(row& bench, int threads, int groups) {
  const auto keys = random_items<int>(cpu_items, groups, {.seed = 2}) | to<std::vector>();
  const auto values = host_items<int>();
  std::vector<cuda::std::tuple<int, std::int64_t>> ours;
  std::unordered_map<int, std::int64_t> theirs;
  const work group = [&] { ours = zip(keys, values) | group_by(_1, transform(_2) | sum()); };
  const work loop = [&] {
    theirs.clear();
    for (int i = 0; i < cpu_items; ++i) theirs[keys[i]] += values[i];
  };
  group();
  loop();
  const auto agrees = [&](const auto& each) {
    return theirs.at(cuda::std::get<0>(each)) == cuda::std::get<1>(each);
  };
  row::require(ours.size() == theirs.size() && std::ranges::all_of(ours, agrees),
               "the results differ");
  time_on_threads(bench, threads, group, loop);
}

const bool cpu_rows = [] {
  for (const int threads : {1, 2, omp_get_max_threads()}) {
    const std::string on = "cpu, 2^26 items, threads " + std::to_string(threads) + ": ";
    add(on + "indices, 1% kept", [=](row& bench) { cpu_indices(bench, threads, 1); });
    add(on + "indices, 50% kept", [=](row& bench) { cpu_indices(bench, threads, 50); });
    add(on + "where, sum", [=](row& bench) { cpu_sum(bench, threads); });
    add(on + "inclusive scan", [=](row& bench) { cpu_scan(bench, threads); });
    add(on + "group_by, 100 keys", [=](row& bench) { cpu_group_by(bench, threads, 100); });
    add(on + "group_by, 10^4 keys", [=](row& bench) { cpu_group_by(bench, threads, 10'000); });
    add(on + "group_by, 10^6 keys", [=](row& bench) { cpu_group_by(bench, threads, 1'000'000); });
  }
  return true;
}();

}  // namespace
}  // namespace bench
