// The mean and the maximum of every three samples in a row. Replaces:
//   for (i...) for (k < 3) { total[i] += x[i + k]; top[i] = max(top[i], x[i + k]); }
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<float> signal{1, 5, 3, 1, 2, 9};

  std::cout << (windows(signal, 3) | each(reduce_all(mean(), max()))) << '\n';
  // [(3, 5), (3, 5), (2, 3), (4, 9)]
}
