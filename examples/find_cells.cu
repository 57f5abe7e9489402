// The row and column of each element that passes a test. Replaces:
//   for (i...) for (j...) if (m[i][j] > 6) found.push_back({i, j, m[i][j]});
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<int> pixels{1, 7, 2, 0, 3, 9};
  const auto image = matrix(pixels, 2, 3);

  std::cout << (image | where(_1 > 6) | with_coordinates()) << '\n';
  // [(0, 1, 7), (1, 2, 9)]
}
