// Centre the columns of a matrix of samples, compute their covariance, and list the pairs of
// columns that vary together. No size needs a thought about blocks or threads.
//
// Usage: covariance [ROWS [COLUMNS]]
#include <thrust/device_vector.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <utility>
#include <vector>

#include "support/recipe.hpp"

using namespace sluice;

#if defined(SLUICE_BACKEND_HOST)
constexpr index_t default_size = 300;
#else
constexpr index_t default_size = 1000;
#endif

// A covariance counts as large above this.
constexpr double large = 0.7;

using entry = cuda::std::tuple<index_t, index_t>;

struct findings {
  std::vector<double> covariance;
  std::vector<entry> large_entries;  // above the diagonal
};

// The loops that the pipelines replace. `x` has n rows and m columns.
findings by_loop(std::vector<double> x, index_t n, index_t m) {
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

findings by_pipeline(context& ctx, thrust::device_vector<double> samples, index_t n, index_t m) {
  const auto x = matrix(samples, n, m);

  thrust::device_vector<double> totals(m);
  columns(x) | on(ctx) | each(sum()) | into(totals);

  const auto total = view(totals);
  const auto centred = [=] SLUICE_FN(index_t /*row*/, index_t j, double value) {
    return value - (total[j] / static_cast<double>(n));
  };
  x | on(ctx) | with_coordinates() | transform(centred) | into(x);

  const auto between_columns = [=] SLUICE_FN(index_t i, index_t j) {
    double products = 0;
    for (index_t k = 0; k < n; ++k) products += x(k, i) * x(k, j);
    return products / static_cast<double>(n - 1);
  };
  const thrust::device_vector<double> c = grid(m, m) | on(ctx) | transform(between_columns);

  return {c | on(ctx) | to<std::vector>(),
          matrix(c, m, m) | on(ctx) | where(_1 > large) | coordinates() | where(_1 < _2)};
}

// Noise of variance 1 around each column's number. Every 97th column follows an earlier one.
std::vector<double> made_up_samples(index_t n, index_t m) {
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

void covariance(recipe::arguments args) {
  if (args.size() > 2) throw std::runtime_error("too many arguments: covariance [ROWS [COLUMNS]]");
  constexpr index_t most = 1 << 24;
  const index_t n = args.empty() ? default_size : recipe::parse_size(args[0], "ROWS", 2, most);
  const index_t m = args.size() < 2 ? n : recipe::parse_size(args[1], "COLUMNS", 1, most);
  context ctx;

  const std::vector<double> samples = made_up_samples(n, m);
  const findings found = by_pipeline(ctx, samples, n, m);
  const findings expected = by_loop(samples, n, m);

  const auto close = [](double a, double b) { return std::abs(a - b) < 1e-8; };
  recipe::require_agreement(std::ranges::equal(found.covariance, expected.covariance, close),
                            "covariance");
  recipe::require_agreement(found.large_entries == expected.large_entries, "large entries");

  constexpr index_t shown = 5;
  std::cout << n << " samples of " << m << " variables: " << found.large_entries.size()
            << " pairs have a covariance above " << large << '\n';
  for (index_t e = 0; e < std::min(shown, std::ssize(found.large_entries)); ++e) {
    const auto [i, j] = found.large_entries[e];
    std::cout << "  (" << i << ", " << j << "): " << found.covariance[(i * m) + j] << '\n';
  }
}

int main(int argc, char** argv) { return recipe::run(argc, argv, covariance); }
