// For totals_by_key.cu: its data, and the serial loops that its results are checked against.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cuda/std/tuple>
#include <random>
#include <sluice/sluice.hpp>
#include <unordered_map>
#include <vector>

namespace totals_by_key_checks {

using sluice::index_t;

using store_totals = std::vector<cuda::std::tuple<int, index_t, std::int64_t, int>>;

inline store_totals totals_by_loop(const std::vector<int>& store, const std::vector<int>& price) {
  std::unordered_map<int, std::size_t> place;
  store_totals totals;
  for (std::size_t i = 0; i < store.size(); ++i) {
    if (place.try_emplace(store[i], totals.size()).second) totals.emplace_back(store[i], 0, 0, 0);
    auto& [number, sales, revenue, largest] = totals[place[store[i]]];
    ++sales;
    revenue += price[i];
    largest = std::max(largest, price[i]);
  }
  return totals;
}

// Each sale's store and price.
inline std::array<std::vector<int>, 2> made_up_sales() {
  std::mt19937 random(1);
  std::vector<int> store(200'000);
  std::vector<int> price(store.size());
  for (int& number : store) number = 7000 + (13 * std::uniform_int_distribution(0, 7)(random));
  for (int& cents : price) cents = std::uniform_int_distribution(50, 1'000'000)(random);
  return {store, price};
}

}  // namespace totals_by_key_checks
