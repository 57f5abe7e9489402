// Several results from one pass over the items. Replaces:
//   for (x : v) { ++n; lo = min(lo, x); hi = max(hi, x); /* and Welford's update */ }
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<float> v{2, 4, 4, 4, 5, 5, 7, 9};

  // The argument of min or max is its result if there are no items.
  const auto [n, lo, hi, average, spread] =
      v | reduce_all(count(), min(0.F), max(0.F), mean(), variance());

  std::cout << n << " items from " << lo << " to " << hi << '\n';
  std::cout << "mean " << average << ", variance " << spread << '\n';
  // 8 items from 2 to 9
  // mean 5, variance 4
}
