// Each store's sales and revenue, from unsorted rows. Replaces:
//   for (i...) { ++sales[store[i]]; revenue[store[i]] += price[i]; }  // two std::maps
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const thrust::device_vector<int> store{7, 3, 7, 9, 3};
  const thrust::device_vector<int> price{10, 4, 5, 8, 1};

  std::cout << (zip(store, price) | group_by(_1, count(), transform(_2) | sum())) << '\n';
  // [(7, 2, 15), (3, 2, 5), (9, 1, 8)]
}
