// Find the beats of a signal, where it crosses a threshold upwards. Then give a histogram of the
// intervals between them, and the five tallest samples.
//
// Usage: peaks [FILE THRESHOLD]
#include <thrust/device_vector.h>

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "checks/peaks.hpp"
#include "support/recipe.hpp"
#include "support/signal_file.hpp"

using namespace sluice;
using namespace peaks_checks;

peak_report find_peaks(context& ctx, const std::vector<double>& samples, double level) {
  const thrust::device_vector<double> signal(samples);
  peak_report found;

  const buffer<index_t> beats =
      signal | on(ctx) | pairwise() | where(_1 <= level && _2 > level) | indices();
  found.beats = beats | on(ctx) | to<std::vector>();

  const auto gaps = beats | on(ctx) | pairwise() | transform(_2 - _1);
  found.bin_width = ((gaps | sluice::max(index_t{0})) / interval_bins) + 1;
  found.intervals = gaps | histogram(interval_bins, 0, interval_bins * found.bin_width);

  found.tallest = signal | on(ctx) | top_k(tallest_shown) | indices() | to<std::vector>();
  return found;
}

void print_peaks(const peak_report& found, const std::vector<double>& samples, double level) {
  std::cout << found.beats.size() << " upward crossings of " << level << " in " << samples.size()
            << " samples";
  if (!found.beats.empty()) {
    std::cout << "; first index " << found.beats.front() << ", last index " << found.beats.back();
  }
  std::cout << '\n';

  if (const index_t most = std::ranges::max(found.intervals); most > 0) {
    std::cout << "intervals, in samples:\n";
    for (index_t bin = 0; bin < interval_bins; ++bin) {
      const index_t times = found.intervals[bin];
      std::cout << std::setw(8) << bin * found.bin_width << " to " << std::setw(6)
                << ((bin + 1) * found.bin_width) - 1 << std::setw(8) << times << ' '
                << std::string(((40 * times) + most - 1) / most, '#') << '\n';
    }
  }

  std::cout << "tallest samples:\n";
  for (const index_t i : found.tallest) {
    std::cout << std::setw(10) << samples[i] << " at index " << i << '\n';
  }
}

void peaks(recipe::arguments args) {
  if (args.size() != 2 && !args.empty()) {
    throw std::runtime_error(
        "give both a file and a threshold, or neither: peaks [FILE THRESHOLD]");
  }
  const double level = args.empty() ? 1 : recipe::parse_number(args[1], "THRESHOLD");
  const std::vector<double> samples =
      args.empty() ? made_up_pulses() : recipe::read_signal(args[0]);
  context ctx;

  const peak_report found = find_peaks(ctx, samples, level);

  recipe::require_agreement(found == loop_peaks(samples, level), "peaks");
  print_peaks(found, samples, level);
}

int main(int argc, char** argv) { return recipe::run(argc, argv, peaks); }
