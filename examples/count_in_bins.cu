// Count items in equal bins, and in bins with edges of your own. Replaces:
//   for (x : age) ++counts[bin_of(x)];
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<int> age{3, 17, 18, 40, 64, 65, 70};
  const thrust::device_vector<int> edges{18, 65};
  buffer<int> equal(4);
  buffer<int> uneven(3);

  age | histogram(4, 0, 80).into(equal);
  age | upper_bound(edges) | histogram(3, 0, 3).into(uneven);

  std::cout << equal << ' ' << uneven << '\n';
  // [3, 0, 1, 3] [2, 3, 2]
}
