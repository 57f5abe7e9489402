// Send each item to one of two lists, in order. Replaces:
//   for (x : v) (x % 2 == 0 ? even : odd).push_back(x);
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<int> v{4, 7, 1, 8, 2};
  buffer<int> even(5);
  buffer<int> odd(5);

  v | partition_into(_1 % 2 == 0, even, odd);

  std::cout << even << ' ' << odd << '\n';
  // [4, 8, 2] [7, 1]
}
