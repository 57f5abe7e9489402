// Each order's price, from a table keyed by part, or 0: a left join. Replaces:
//   for (p : ordered) cost.push_back(price_of.contains(p) ? price_of[p] : 0);
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<int> part{31, 77, 52};
  const thrust::device_vector<int> price{5, 12, 9};
  const thrust::device_vector<int> ordered{52, 60, 31, 52};

  std::cout << (ordered | index_in(part) | gather(price, 0)) << '\n';
  // [9, 0, 5, 9]
}
