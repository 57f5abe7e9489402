// An array is visited in the order of a permutation. List the steps of that visit at which the
// array is not zero.
#include <thrust/device_vector.h>

#include <iostream>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <vector>

#include "checks/permuted_nonzero.hpp"
#include "support/recipe.hpp"

using namespace sluice;
using namespace permuted_nonzero_checks;

// `a[perm[i]]` is never stored. An entry of `perm` outside `a` is an index_error.
thrust::device_vector<int> by_pipeline(context& ctx, const thrust::device_vector<int>& a,
                                       const thrust::device_vector<int>& perm) {
  return perm | on(ctx) | gather(a) | nonzero() | indices();
}

std::vector<int> checked_steps(context& ctx, const std::vector<int>& a,
                               const std::vector<int>& perm) {
  std::vector<int> b = by_pipeline(ctx, a, perm) | to<std::vector>();
  recipe::require_agreement(b == by_loop(a, perm), "b");
  return b;
}

void permuted_nonzero(recipe::arguments args) {
  if (!args.empty()) throw std::runtime_error("permuted_nonzero takes no arguments");
  context ctx;

  const std::vector<int> b = checked_steps(ctx, {0, 5, 0, 7, 9}, {3, 0, 4, 2, 1});
  std::cout << "a = [0 5 0 7 9] and perm = [3 0 4 2 1] give m = " << b.size() << " and b =";
  for (const int step : b) std::cout << ' ' << step;
  std::cout << '\n';

  constexpr int n = 1'000'000;
  const std::vector<int> many = checked_steps(ctx, mostly_zeros(n), shuffled_indices(n));
  std::cout << n << " shuffled items give m = " << many.size() << '\n';
}

int main(int argc, char** argv) { return recipe::run(argc, argv, permuted_nonzero); }
