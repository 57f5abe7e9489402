// Find the beats of a signal, where it crosses a threshold upwards. Then give a histogram of the
// intervals between them, and the five tallest samples.
//
// Usage: peaks [FILE THRESHOLD]
#include <thrust/device_vector.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/recipe.hpp"
#include "support/signal_file.hpp"

using namespace sluice;

constexpr index_t interval_bins = 10;
constexpr index_t tallest_shown = 5;

struct peak_report {
  std::vector<index_t> beats;  // the last sample before each crossing
  index_t bin_width = 0;
  std::vector<index_t> intervals;  // how many fall in each bin
  std::vector<index_t> tallest;

  bool operator==(const peak_report&) const = default;
};

// The loops that the pipelines replace.
peak_report loop_peaks(const std::vector<double>& x, double level) {
  peak_report found;
  for (index_t i = 0; i + 1 < std::ssize(x); ++i) {
    if (x[i] <= level && x[i + 1] > level) found.beats.push_back(i);
  }

  std::vector<index_t> gaps;
  for (std::size_t i = 1; i < found.beats.size(); ++i) {
    gaps.push_back(found.beats[i] - found.beats[i - 1]);
  }
  found.bin_width = ((gaps.empty() ? 0 : std::ranges::max(gaps)) / interval_bins) + 1;
  found.intervals.resize(interval_bins);
  for (const index_t gap : gaps) ++found.intervals[gap / found.bin_width];

  found.tallest.resize(x.size());
  std::iota(found.tallest.begin(), found.tallest.end(), 0);
  std::ranges::stable_sort(found.tallest, [&](index_t a, index_t b) {
    return std::isnan(x[b]) ? !std::isnan(x[a]) : x[a] > x[b];
  });
  found.tallest.resize(std::min(std::ssize(x), tallest_shown));
  return found;
}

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

// Sharp pulses, whose pace and height both drift.
std::vector<double> made_up_pulses() {
  std::vector<double> samples(200'000);
  double time = 0;
  for (double& sample : samples) {
    const double phase = time + (6 * std::sin(time / 20));
    sample = (1.5 + (0.3 * std::sin(time / 97))) * std::exp(40 * (std::sin(phase) - 1));
    time += 0.02;
  }
  return samples;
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
