// Add each value to the slot that it names, with no race. Replaces:
//   for (i...) load[node[i]] += weight[i];
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<int> node{2, 0, 2, 1, 2};
  const thrust::device_vector<int> weight{5, 1, 3, 4, 2};
  thrust::device_vector<int> load(3);

  zip(node, weight) | scatter(load, _1 + _2);

  std::cout << (load | with_indices()) << '\n';
  // [(0, 1), (1, 4), (2, 10)]
}
