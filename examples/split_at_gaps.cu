// Cut a log into visits wherever 30 minutes pass, and count each one's clicks. Replaces:
//   for (i...) { if (i == 0 || t[i] - t[i - 1] >= 30) clicks.push_back(0); ++clicks.back(); }
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<int> minute{0, 5, 20, 100, 110, 300};

  std::cout << (chunk_by(minute, _2 - _1 < 30) | each(count())) << '\n';
  // [3, 2, 1]
}
