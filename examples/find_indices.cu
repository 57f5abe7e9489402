// The indices of the items that pass a test, in order. Replaces:
//   for (i...) if (value[i] > 0.5) hits.push_back(i);
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<float> value{0.1F, 0.9F, 0.5F, 0.7F};

  std::cout << (value | where(_1 > 0.5F) | indices()) << '\n';
  // [1, 3]
}
