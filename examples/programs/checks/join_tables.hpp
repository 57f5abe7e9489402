// For join_tables.cu: its data, and the serial loops that its results are checked against.
#pragma once

#include <cstddef>
#include <cuda/std/tuple>
#include <map>
#include <random>
#include <sluice/sluice.hpp>
#include <vector>

namespace join_tables_checks {

using sluice::index_t;

using quotes = std::vector<cuda::std::tuple<index_t, int>>;  // (order's row, price)
inline quotes quotes_by_loop(const std::vector<int>& ordered, const std::vector<int>& offered,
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

inline std::vector<int> drawn(std::mt19937& random, std::size_t rows, int most) {
  std::vector<int> values(rows);
  for (int& value : values) value = std::uniform_int_distribution(1, most)(random);
  return values;
}

}  // namespace join_tables_checks
