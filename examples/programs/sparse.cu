// A dense matrix is mostly zeros. Store it in the COO and CSR formats, and multiply it by a vector.
#include <thrust/device_vector.h>

#include <iostream>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <vector>

#include "checks/sparse.hpp"
#include "support/recipe.hpp"

using namespace sluice;
using namespace sparse_checks;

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

  const auto [dense, x] = made_up_problem();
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
