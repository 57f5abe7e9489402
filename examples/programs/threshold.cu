// Find the samples of a signal that lie above a threshold. Then do it as a simulation does: find
// the 20 or so hot cells of a field, thousands of times over, with no allocation and no wait.
//
// Usage: threshold [FILE THRESHOLD]
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <memory>
#include <numeric>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <vector>

#include "checks/threshold.hpp"
#include "support/recipe.hpp"
#include "support/signal_file.hpp"

using namespace sluice;
using namespace threshold_checks;

void search_signal(context& ctx, const std::vector<double>& samples, double threshold) {
  const thrust::device_vector<double> signal(samples);

  const std::vector<index_t> hits = signal | on(ctx) | where(_1 > threshold) | indices();

  recipe::require_agreement(hits == loop_above(samples, threshold), "signal");
  std::cout << hits.size() << " of " << samples.size() << " samples are above " << threshold;
  if (!hits.empty())
    std::cout << "; first index " << hits.front() << ", last index " << hits.back();
  std::cout << '\n';
}

// Stands in for someone else's allocator, which hands out raw device pointers.
template <class T>
std::shared_ptr<T> foreign_memory(index_t items) {
  return {thrust::device_malloc<T>(items).get(),
          [](T* block) { thrust::device_free(thrust::device_pointer_cast(block)); }};
}

void simulate(context& ctx) {
  constexpr int cells = 1 << 15;
  constexpr int steps = 2000;
  constexpr int room = 256;  // more hot cells than this would be a capacity_error
  constexpr float limit = 1.0F - (20.0F / cells);

  const auto their_field = foreign_memory<float>(cells);
  const auto their_list = foreign_memory<int>(room);
  const auto their_length = foreign_memory<int>(1);
  const device_span field(their_field.get(), cells);
  const device_span list(their_list.get(), room);
  buffer<int> hot(room);
  thrust::device_vector<index_t> checksums(steps);

  const auto hot_cells = field | on(ctx) | where(_1 > limit) | indices<int>();
  for (std::uint32_t step = 0; step < steps; ++step) {
    iota(cells) | on(ctx) | transform(heat_at_step{step}) | into(field);

    // In order, into a buffer, which keeps its length on the device.
    hot_cells | into(hot);
    // In any order, which is faster, into a raw array and a raw length.
    hot_cells | unordered() | into(list, their_length.get());

    // The next pipeline takes that length from the device, so the host never waits.
    hot | on(ctx) | sum().into(checksums.data() + step);
  }
  ctx.sync();

  std::vector<float> values(cells);
  std::vector<index_t> expected;
  std::vector<index_t> expected_sums;
  for (std::uint32_t step = 0; step < steps; ++step) {
    for (int cell = 0; cell < cells; ++cell) values[cell] = heat_at_step{step}(cell);
    expected = loop_above(values, limit);
    expected_sums.push_back(std::reduce(expected.begin(), expected.end()));
  }
  const auto as_vector = to<std::vector<index_t>>();
  auto any_order = counted(list, their_length.get()) | as_vector;
  std::ranges::sort(any_order);
  recipe::require_agreement((checksums | as_vector) == expected_sums, "every step");
  recipe::require_agreement((hot | as_vector) == expected, "last step");
  recipe::require_agreement(any_order == expected, "last step, unordered");
  std::cout << "after " << steps << " steps of a simulation, " << hot.size() << " of " << cells
            << " cells are hot\n";
}

void threshold(recipe::arguments args) {
  if (args.size() == 2) {
    const double level = recipe::parse_number(args[1], "THRESHOLD");
    const std::vector<double> samples = recipe::read_signal(args[0]);
    context ctx;
    search_signal(ctx, samples, level);
  } else if (args.empty()) {
    context ctx;
    search_signal(ctx, made_up_signal(), 1.2);
    simulate(ctx);
  } else {
    throw std::runtime_error(
        "give both a file and a threshold, or neither: threshold [FILE THRESHOLD]");
  }
}

int main(int argc, char** argv) { return recipe::run(argc, argv, threshold); }
