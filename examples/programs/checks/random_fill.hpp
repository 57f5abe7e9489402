// For random_fill.cu: the numbers of cuRAND's host generator, which its results are checked
// against.
#pragma once

#include <curand.h>

#include <memory>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace random_fill_checks {

using sluice::index_t;

inline void check(curandStatus_t status) {
  if (status == CURAND_STATUS_SUCCESS) return;
  throw std::runtime_error("cuRAND failed with status " + std::to_string(status));
}

// The first `each` numbers of k dimensions from cuRAND's host generator, dimension by dimension.
inline std::vector<float> host_sobol(index_t k, index_t each) {
  curandGenerator_t generator = nullptr;
  check(curandCreateGeneratorHost(&generator, CURAND_RNG_QUASI_SOBOL32));
  const std::shared_ptr<curandGenerator_st> owner(generator, curandDestroyGenerator);
  check(curandSetQuasiRandomGeneratorDimensions(generator, static_cast<unsigned>(k)));
  std::vector<float> numbers(k * each);
  check(curandGenerateUniform(generator, numbers.data(), numbers.size()));
  return numbers;
}

// The slots after each fill.
inline std::vector<std::vector<float>> fills_by_loop(index_t n, index_t k, int fills) {
  const index_t each = fills * ((n / k) + 1);
  const std::vector<float> numbers = host_sobol(k, each);
  std::vector<index_t> drawn(k);
  std::vector<std::vector<float>> results(fills, std::vector<float>(n));
  for (std::vector<float>& slots : results) {
    for (index_t i = 0; i < n; ++i) slots[i] = numbers[(i % k * each) + drawn[i % k]++];
  }
  return results;
}

// How many of the first points in two dimensions pass a test.
template <class Test>
index_t count_by_loop(index_t points, const Test& passes) {
  const std::vector<float> numbers = host_sobol(2, points);
  index_t passed = 0;
  for (index_t i = 0; i < points; ++i) {
    if (passes(numbers[i], numbers[points + i])) ++passed;
  }
  return passed;
}

}  // namespace random_fill_checks
