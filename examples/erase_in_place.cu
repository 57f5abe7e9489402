// Drop some rows of a table that is stored by column, in place. Replaces:
//   for (i...) if (life[i] > 0) { id[n] = id[i]; life[n++] = life[i]; }
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  thrust::device_vector<int> id{10, 11, 12, 13};
  thrust::device_vector<int> life{3, 0, 5, 0};
  scalar<int> n;  // the new length, which stays on the device

  zip(id, life) | where(_2 > 0) | into(zip(id, life), n);

  std::cout << n << ' ' << counted(zip(id, life), n) << '\n';
  // 2 [(10, 3), (12, 5)]
}
