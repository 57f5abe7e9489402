// For threshold.cu: its data, and the serial loops that its results are checked against.
#pragma once

#include <cmath>
#include <cstdint>
#include <sluice/sluice.hpp>
#include <vector>

namespace threshold_checks {

using sluice::index_t;

template <class T>
std::vector<index_t> loop_above(const std::vector<T>& values, T threshold) {
  std::vector<index_t> hits;
  for (index_t i = 0; i < std::ssize(values); ++i) {
    if (values[i] > threshold) hits.push_back(i);
  }
  return hits;
}

// Stands in for the physics: a value in [0, 1) for each cell at each step.
struct heat_at_step {
  std::uint32_t step;

  SLUICE_FN float operator()(std::uint32_t cell) const {
    std::uint32_t bits = (cell + (step << 16)) * 0x9E3779B1U;
    bits = (bits ^ (bits >> 15)) * 0x85EBCA77U;
    return static_cast<float>(bits >> 8) / (1 << 24);
  }
};

// Two tones, whose peaks pass 1.2 only where they coincide.
inline std::vector<double> made_up_signal() {
  std::vector<double> samples(1'000'000);
  double time = 0;
  for (double& sample : samples) {
    sample = std::sin(time) + (0.25 * std::sin(7.3 * time));
    time += 0.01;
  }
  return samples;
}

}  // namespace threshold_checks
