// For permuted_nonzero.cu: its data, and the serial loops that its results are checked against.
#pragma once

#include <algorithm>
#include <numeric>
#include <random>
#include <sluice/sluice.hpp>
#include <vector>

namespace permuted_nonzero_checks {

inline std::vector<int> by_loop(const std::vector<int>& a, const std::vector<int>& perm) {
  std::vector<int> b(perm.size());
  int m = 0;
  for (int i = 0; i < std::ssize(perm); ++i) {
    if (a[perm[i]] != 0) b[m++] = i;
  }
  b.resize(m);
  return b;
}

inline std::vector<int> mostly_zeros(int n) {
  std::vector<int> a(n);
  for (int i = 0; i < n; i += 5) a[i] = i + 1;
  return a;
}

inline std::vector<int> shuffled_indices(int n) {
  std::vector<int> perm(n);
  std::iota(perm.begin(), perm.end(), 0);
  std::ranges::shuffle(perm, std::mt19937(1));
  return perm;
}

}  // namespace permuted_nonzero_checks
