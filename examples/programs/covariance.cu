// Centre the columns of a matrix of samples, compute their covariance, and list the pairs of
// columns that vary together. No size needs a thought about blocks or threads.
//
// Usage: covariance [ROWS [COLUMNS]]
#include <thrust/device_vector.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <vector>

#include "checks/covariance.hpp"
#include "support/recipe.hpp"

using namespace sluice;
using namespace covariance_checks;

#if defined(SLUICE_BACKEND_HOST)
constexpr index_t default_size = 300;
#else
constexpr index_t default_size = 1000;
#endif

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
