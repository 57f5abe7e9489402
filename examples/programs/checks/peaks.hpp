// For peaks.cu: its data, and the serial loops that its results are checked against.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <sluice/sluice.hpp>
#include <vector>

namespace peaks_checks {

using sluice::index_t;

constexpr index_t interval_bins = 10;
constexpr index_t tallest_shown = 5;

struct peak_report {
  std::vector<index_t> beats;  // the last sample before each crossing
  index_t bin_width = 0;
  std::vector<index_t> intervals;  // how many fall in each bin
  std::vector<index_t> tallest;

  bool operator==(const peak_report&) const = default;
};

inline peak_report loop_peaks(const std::vector<double>& x, double level) {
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

// Sharp pulses, whose pace and height both drift.
inline std::vector<double> made_up_pulses() {
  std::vector<double> samples(200'000);
  double time = 0;
  for (double& sample : samples) {
    const double phase = time + (6 * std::sin(time / 20));
    sample = (1.5 + (0.3 * std::sin(time / 97))) * std::exp(40 * (std::sin(phase) - 1));
    time += 0.02;
  }
  return samples;
}

}  // namespace peaks_checks
