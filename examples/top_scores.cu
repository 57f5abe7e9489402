// The three best scores and their indices, with no full sort. Replaces:
//   for (i...) { heap.push({score[i], i}); if (heap.size() > 3) heap.pop(); }
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<int> score{40, 95, 10, 70, 95, 20};

  std::cout << (score | top_k(3) | with_indices()) << '\n';
  // [(1, 95), (4, 95), (3, 70)]
}
