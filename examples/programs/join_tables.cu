// One table lists orders by part, and another the offers of suppliers, several for a part or none.
// Pair each order with the price of every offer for its part, or with 0 if there is no offer.
#include <thrust/device_vector.h>

#include <algorithm>
#include <cuda/std/tuple>
#include <iostream>
#include <random>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <vector>

#include "checks/join_tables.hpp"
#include "support/recipe.hpp"

using namespace sluice;
using namespace join_tables_checks;

using column = thrust::device_vector<int>;

// A join gives the row of each match, or -1, and gather reads any column there. Each pair keeps its
// order's origin. With join in place of left_join, orders with no offer are left out.
quotes quotes_for(const column& ordered, const column& offered, const column& price) {
  return ordered | left_join(offered) | transform(_2) | gather(price, 0) | with_indices();
}

void join_tables(recipe::arguments args) {
  if (!args.empty()) throw std::runtime_error("join_tables takes no arguments");
  std::mt19937 random(1);
  const std::vector<int> ordered = drawn(random, 100'000, 20'000);
  const std::vector<int> offered = drawn(random, 30'000, 20'000);
  const std::vector<int> price = drawn(random, offered.size(), 9999);

  const quotes all = quotes_for(ordered, offered, price);

  recipe::require_agreement(all == quotes_by_loop(ordered, offered, price), "quotes");
  const auto unmet =
      std::ranges::count(all, 0, [](const auto& quote) { return cuda::std::get<1>(quote); });
  std::cout << ordered.size() << " orders: " << std::ssize(all) - unmet << " quotes, and " << unmet
            << " orders with none\n";
}

int main(int argc, char** argv) { return recipe::run(argc, argv, join_tables); }
