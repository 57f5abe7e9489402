// Merge and intersect two sorted lists. Replaces:
//   while (i < n && j < m) a[i] < b[j] ? ++i : b[j] < a[i] ? ++j : keep(a[i++], ++j);
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<int> a{1, 4, 6, 9};
  const thrust::device_vector<int> b{4, 5, 9};

  std::cout << merged(a, b) << ' ' << intersection_of(a, b) << '\n';
  // [1, 4, 4, 5, 6, 9, 9] [4, 9]
}
