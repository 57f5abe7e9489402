// For totals_by_key.cu: its data, and the serial loops that its results are checked against.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/std/tuple>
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

}  // namespace totals_by_key_checks
