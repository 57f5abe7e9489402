// Divide each row of a matrix by its sum. Replaces:
//   for (i...) { s = 0; for (j...) s += m[i][j]; for (j...) m[i][j] /= s; }
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  thrust::device_vector<float> storage{1, 1, 2, 6, 3, 1};
  const auto m = matrix(storage, 2, 3);
  buffer<float> totals(2);

  rows(m) | each(sum()) | into(totals);
  rows(m) | each(with_group(totals) | transform(_2 / _1)) | into(m);

  std::cout << m << '\n';
  // [0.25, 0.25, 0.5, 0.6, 0.3, 0.1]
}
