#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<float> values{0.1F, 0.9F, 0.5F, 0.7F};
  const thrust::device_vector<int> hits = values | where(_1 > 0.5F) | indices();
  for (const int hit : hits) std::cout << hit << '\n';  // 1, 3
}
