// The two nearest points to each query, nearest first. Replaces:
//   for (q...) { for (p...) d[p] = distance(q, p); partial_sort(order, 2, by d); }
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<float> point{0, 10, 4, 7};
  const thrust::device_vector<float> query{3, 9};

  const auto p = view(point);
  const auto q = view(query);
  const auto distance = [=] SLUICE_FN(index_t i, index_t j) { return fabsf(q[i] - p[j]); };
  const auto distances = grid(2, 4) | transform(distance);  // worked out as they are read

  std::cout << (rows(distances) | each(bottom_k(2)) | coordinates()) << '\n';
  // [(0, 2), (0, 0), (1, 1), (1, 3)]
}
