// For out_of_order.cu: its data. The loops stand beside their pipelines, since they state the
// problems.
#pragma once

#include <random>
#include <sluice/sluice.hpp>
#include <vector>

namespace out_of_order_checks {

using sluice::index_t;

constexpr index_t height = 300;
constexpr index_t width = 211;

inline std::vector<double> made_up_matrix(unsigned seed) {
  std::mt19937 generator(seed);
  std::uniform_real_distribution<double> draw(-2, 2);
  std::vector<double> elements(height * width);
  for (double& element : elements) element = draw(generator);
  return elements;
}

}  // namespace out_of_order_checks
