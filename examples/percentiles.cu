// The median and the 90th percentile. Replaces:
//   nth_element(v, k); return v[k];
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<int> latency{12, 7, 90, 15, 9, 11, 40, 8, 10, 13, 14};

  // Each result is a std::optional, which is empty if there are no items.
  std::cout << *(latency | quantile(0.5)) << ' ' << *(latency | quantile(0.9)) << '\n';
  // 12 40
}
