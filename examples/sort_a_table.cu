// Order one column by another. Replaces:
//   iota(order); stable_sort(order, by score); for (i...) out[i] = id[order[i]];
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<int> id{70, 71, 72, 73};
  const thrust::device_vector<float> score{2.5F, 9.0F, 2.5F, 4.0F};

  const auto order = score | sort(_1 > _2) | indices();  // an argsort

  std::cout << order << ' ' << (order | gather(id)) << '\n';
  // [1, 3, 0, 2] [71, 73, 70, 72]
}
