// The orders whose customer is in a filtered list: a semi-join. Replaces:
//   for (c...) if (region[c] == asia) set.insert(id[c]);
//   for (i...) if (set.contains(customer[i])) orders.push_back(i);
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  constexpr int asia = 2;
  const thrust::device_vector<int> id{100, 101, 102};
  const thrust::device_vector<int> region{asia, 1, asia};
  const thrust::device_vector<int> customer{101, 102, 100, 101, 102};

  const auto in_asia = zip(id, region) | where(_2 == asia) | transform(_1);

  std::cout << (customer | where_in(in_asia) | indices()) << '\n';
  // [1, 2, 4]
}
