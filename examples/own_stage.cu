// A stage of your own, which may use its input more than once. Replaces:
//   m = mean(v); for (x : v) out.push_back(x - m);
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const auto centred = adaptor([](const auto& in) { return in | transform(_1 - (in | mean())); });
  const thrust::device_vector<int> v{1, -8, 2, 6};

  std::cout << (v | where(_1 > 0) | centred) << '\n';
  // [-2, -1, 3]
}
