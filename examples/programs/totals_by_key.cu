// Sales arrive in no order, each with a store's number and a price. Find each store's number of
// sales, its revenue and its largest sale.
#include <thrust/device_vector.h>

#include <iostream>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <vector>

#include "checks/totals_by_key.hpp"
#include "support/recipe.hpp"

using namespace sluice;
using namespace totals_by_key_checks;

// Stores come in the order of their first sales.
store_totals totals_of(const thrust::device_vector<int>& store,
                       const thrust::device_vector<int>& price) {
  return zip(store, price) |
         group_by(_1, count(), transform(_2) | sum(), transform(_2) | sluice::max());
}

void totals_by_key(recipe::arguments args) {
  if (!args.empty()) throw std::runtime_error("totals_by_key takes no arguments");
  const auto [store, price] = made_up_sales();

  const store_totals totals = totals_of(store, price);

  recipe::require_agreement(totals == totals_by_loop(store, price), "totals");
  for (const auto& [number, sales, revenue, largest] : totals) {
    std::cout << "store " << number << ": " << sales << " sales, " << revenue << " cents, largest "
              << largest << '\n';
  }
}

int main(int argc, char** argv) { return recipe::run(argc, argv, totals_by_key); }
