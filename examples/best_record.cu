// The cheapest offer that is in stock, and where it stands. Replaces:
//   for (i...) if (o[i].in_stock && (best < 0 || o[i].price < o[best].price)) best = i;
#include <iostream>
#include <sluice/sluice.hpp>

struct offer {
  float price;
  bool in_stock;
};

int main() {
  using namespace sluice;
  const thrust::device_vector<offer> offers{{8.5F, true}, {3.0F, false}, {6.5F, true}};

  // -1 is the result if nothing is in stock.
  const index_t best = offers | where(&offer::in_stock) | transform(&offer::price) | argmin(-1);

  std::cout << best << '\n';
  // 2
}
