// One table lists orders by part, and another the offers of suppliers, several for a part or none.
// Pair each order with the price of every offer for its part, or with 0 if there is no offer.
#include <thrust/device_vector.h>

#include <algorithm>
#include <cuda/std/tuple>
#include <iostream>
#include <map>
#include <random>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <vector>

#include "support/recipe.hpp"

using namespace sluice;

using quotes = std::vector<cuda::std::tuple<index_t, int>>;  // (order's row, price)
using column = thrust::device_vector<int>;

// The loop that the pipeline replaces.
quotes quotes_by_loop(const std::vector<int>& ordered, const std::vector<int>& offered,
                      const std::vector<int>& price) {
  std::map<int, std::vector<int>> prices_of;
  for (std::size_t i = 0; i < offered.size(); ++i) prices_of[offered[i]].push_back(price[i]);
  quotes all;
  for (index_t i = 0; i < std::ssize(ordered); ++i) {
    for (const int each : prices_of[ordered[i]]) all.emplace_back(i, each);
    if (prices_of[ordered[i]].empty()) all.emplace_back(i, 0);
  }
  return all;
}

// A join gives the row of each match, or -1, and gather reads any column there. Each pair keeps its
// order's origin. With join in place of left_join, orders with no offer are left out.
quotes quotes_for(const column& ordered, const column& offered, const column& price) {
  return ordered | left_join(offered) | transform(_2) | gather(price, 0) | with_indices();
}

void join_tables(recipe::arguments args) {
  if (!args.empty()) throw std::runtime_error("join_tables takes no arguments");
  std::mt19937 random(1);
  const auto drawn = [&](std::size_t rows, int most) {
    std::vector<int> values(rows);
    for (int& value : values) value = std::uniform_int_distribution(1, most)(random);
    return values;
  };
  const std::vector<int> ordered = drawn(100'000, 20'000);
  const std::vector<int> offered = drawn(30'000, 20'000);
  const std::vector<int> price = drawn(offered.size(), 9999);

  const quotes all = quotes_for(ordered, offered, price);

  recipe::require_agreement(all == quotes_by_loop(ordered, offered, price), "quotes");
  const auto unmet =
      std::ranges::count(all, 0, [](const auto& quote) { return cuda::std::get<1>(quote); });
  std::cout << ordered.size() << " orders: " << std::ssize(all) - unmet << " quotes, and " << unmet
            << " orders with none\n";
}

int main(int argc, char** argv) { return recipe::run(argc, argv, join_tables); }
