// A dense matrix is mostly zeros. Store it in the COO and CSR formats, and multiply it by a vector.
#include <thrust/device_vector.h>

#include <iostream>
#include <random>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <vector>

#include "support/recipe.hpp"

using namespace sluice;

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

// The loop that the pipelines replace.
product by_loop(const std::vector<float>& dense, const std::vector<float>& x) {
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

product by_pipeline(context& ctx, const thrust::device_vector<float>& dense,
                    const thrust::device_vector<float>& x) {
  const auto a = matrix(dense, height, width);
  const index_t entries = a | on(ctx) | nonzero() | count();

  // COO.
  buffer<int> row(entries);
  buffer<int> col(entries);
  buffer<float> value(entries);
  a | on(ctx) | nonzero() | with_coordinates() | into(zip(row, col, value));

  // CSR: row i starts at the first entry whose row is not less than i.
  thrust::device_vector<int> row_start(height + 1);
  iota(height + 1) | on(ctx) | lower_bound(row) | into(row_start);

  // y = Ax. The products are never stored, and long rows are shared among many threads.
  thrust::device_vector<float> y(height);
  const auto products = zip(value, col | gather(x)) | transform(_1 * _2);
  segments(products, row_start) | on(ctx) | each(sum()) | into(y);

  const auto fetch = on(ctx) | to<std::vector>();
  return {row | fetch, row_start | fetch, col | fetch, value | fetch, y | fetch};
}

void sparse(recipe::arguments args) {
  if (!args.empty()) throw std::runtime_error("sparse takes no arguments");
  context ctx;

  // Small whole numbers keep the sums exact in any order. Row 0 is full, and later rows thin out.
  std::mt19937 random(1);
  std::vector<float> dense(height * width);
  for (int at = 0; at < height * width; ++at) {
    if (random() % ((at / width) + 1) == 0) dense[at] = static_cast<float>((random() % 9) + 1);
  }
  std::vector<float> x(width);
  for (float& entry : x) entry = static_cast<float>(random() % 5);

  const product result = by_pipeline(ctx, dense, x);
  recipe::require_agreement(result == by_loop(dense, x), "the formats and y");

  std::cout << "a " << height << " x " << width << " matrix has " << result.value.size()
            << " entries\n";
  for (const int i : {0, 1, 10, 100, height - 1}) {
    std::cout << "row " << i << ": " << result.row_start[i + 1] - result.row_start[i]
              << " entries, y = " << result.y[i] << '\n';
  }
}

int main(int argc, char** argv) { return recipe::run(argc, argv, sparse); }
