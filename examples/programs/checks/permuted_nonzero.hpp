// For permuted_nonzero.cu: its data, and the serial loops that its results are checked against.
#pragma once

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

}  // namespace permuted_nonzero_checks
