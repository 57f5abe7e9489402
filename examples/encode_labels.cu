// Number the distinct values, in order of first appearance. Replaces:
//   for (x : user) codes.push_back(seen.try_emplace(x, seen.size()).first->second);
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<int> user{901, 17, 901, 55, 17};

  std::cout << (user | distinct()) << ' ' << (user | group_ids()) << '\n';
  // [901, 17, 55] [0, 1, 0, 2, 1]
}
