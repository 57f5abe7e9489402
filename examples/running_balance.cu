// The first day on which a running total falls under zero. Replaces:
//   for (i...) if ((balance += change[i]) < 0) return i;
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<int> change{50, -20, -40, 30, -90};
  const auto balance = change | inclusive_scan();

  std::cout << balance << '\n' << (balance | where(_1 < 0) | indices() | first(-1)) << '\n';
  // [50, 30, -10, 20, -70]
  // 2
}
