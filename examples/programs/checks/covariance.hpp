// For covariance.cu: its data, and the serial loops that its results are checked against.
#pragma once

#include <cmath>
#include <cuda/std/tuple>
#include <random>
#include <sluice/sluice.hpp>
#include <utility>
#include <vector>

namespace covariance_checks {

using sluice::index_t;

// A covariance counts as large above this.
constexpr double large = 0.7;

using entry = cuda::std::tuple<index_t, index_t>;

struct findings {
  std::vector<double> covariance;
  std::vector<entry> large_entries;  // above the diagonal
};

// `x` has n rows and m columns.
inline findings by_loop(std::vector<double> x, index_t n, index_t m) {
  for (index_t j = 0; j < m; ++j) {
    double total = 0;
    for (index_t k = 0; k < n; ++k) total += x[(k * m) + j];
    for (index_t k = 0; k < n; ++k) x[(k * m) + j] -= total / static_cast<double>(n);
  }
  std::vector<double> c(m * m);
  std::vector<entry> large_entries;
  for (index_t i = 0; i < m; ++i) {
    for (index_t k = 0; k < n; ++k) {
      for (index_t j = i; j < m; ++j) c[(i * m) + j] += x[(k * m) + i] * x[(k * m) + j];
    }
    for (index_t j = i; j < m; ++j) {
      c[(j * m) + i] = c[(i * m) + j] /= static_cast<double>(n - 1);
      if (i < j && c[(i * m) + j] > large) large_entries.emplace_back(i, j);
    }
  }
  return {std::move(c), std::move(large_entries)};
}

// Noise of variance 1 around each column's number. Every 97th column follows an earlier one.
inline std::vector<double> made_up_samples(index_t n, index_t m) {
  std::mt19937 generator(1);
  std::uniform_real_distribution<double> noise(-std::sqrt(3.0), std::sqrt(3.0));
  std::vector<double> x(n * m);
  for (index_t k = 0; k < n; ++k) {
    for (index_t j = 0; j < m; ++j) {
      const double own = j % 97 == 96 ? x[(k * m) + (j / 2)] : noise(generator);
      x[(k * m) + j] = own + static_cast<double>(j);
    }
  }
  return x;
}

}  // namespace covariance_checks
