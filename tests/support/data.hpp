// Inputs that tests share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <sluice/core/config.hpp>
#include <vector>

namespace test {

/// `n` items drawn evenly from the integers in [lo, hi].
template <class T>
std::vector<T> random_items(sluice::index_t n, int lo, int hi, std::uint32_t seed = 1) {
  std::minstd_rand generator(seed);
  std::uniform_int_distribution<int> draw(lo, hi);
  std::vector<T> items;
  items.reserve(static_cast<std::size_t>(n));
  for (sluice::index_t i = 0; i < n; ++i) items.push_back(static_cast<T>(draw(generator)));
  return items;
}

/// 0, and 2^k - 1, 2^k and 2^k + 1 up to `largest`: every tile size is a power of two.
inline std::vector<sluice::index_t> edge_lengths(sluice::index_t largest = 1 << 16) {
  std::vector<sluice::index_t> lengths{0, 1, 2};
  for (sluice::index_t power = 4; power <= largest; power *= 2) {
    lengths.insert(lengths.end(), {power - 1, power, power + 1});
  }
  return lengths;
}

}  // namespace test
