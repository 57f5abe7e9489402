// For sparse.cu: its data, and the serial loops that its results are checked against.
#pragma once

#include <random>
#include <sluice/sluice.hpp>
#include <utility>
#include <vector>

namespace sparse_checks {

constexpr int height = 1000;
constexpr int width = 2000;

struct product {
  std::vector<int> row;  // COO has this, and CSR has `row_start` instead
  std::vector<int> row_start;
  std::vector<int> col;
  std::vector<float> value;
  std::vector<float> y;

  bool operator==(const product&) const = default;
};

inline product by_loop(const std::vector<float>& dense, const std::vector<float>& x) {
  product out;
  out.row_start.push_back(0);
  for (int i = 0; i < height; ++i) {
    float total = 0;
    for (int j = 0; j < width; ++j) {
      const float entry = dense[(i * width) + j];
      if (entry == 0) continue;
      out.row.push_back(i);
      out.col.push_back(j);
      out.value.push_back(entry);
      total += entry * x[j];
    }
    out.row_start.push_back(static_cast<int>(out.value.size()));
    out.y.push_back(total);
  }
  return out;
}

// A matrix and a vector. Small whole numbers keep the sums exact in any order. Row 0 is full, and
// later rows thin out.
inline std::pair<std::vector<float>, std::vector<float>> made_up_problem() {
  std::mt19937 random(1);
  std::vector<float> dense(height * width);
  for (int at = 0; at < height * width; ++at) {
    if (random() % ((at / width) + 1) == 0) dense[at] = static_cast<float>((random() % 9) + 1);
  }
  std::vector<float> x(width);
  for (float& entry : x) entry = static_cast<float>(random() % 5);
  return {dense, x};
}

}  // namespace sparse_checks
