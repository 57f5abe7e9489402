// Three loops that do not walk their arrays from front to back: one reads at arbitrary coordinates,
// one runs backwards and writes forwards, and one keeps a list down each column of a matrix.
#include <thrust/device_vector.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "checks/out_of_order.hpp"
#include "support/recipe.hpp"

using namespace sluice;
using namespace out_of_order_checks;

// 1. A[i][j] + B[k][l], over a list of coordinates.

struct places {
  index_t i, j, k, l;
};

void add_at_coordinates(context& ctx) {
  const std::vector<double> a = made_up_matrix(1);
  const std::vector<double> b = made_up_matrix(2);
  std::mt19937 generator(3);
  std::uniform_int_distribution<index_t> row(0, height - 1);
  std::uniform_int_distribution<index_t> col(0, width - 1);
  std::vector<places> list(100'000);
  for (places& p : list) p = {row(generator), col(generator), row(generator), col(generator)};

  // The loop.
  std::vector<double> expected;
  expected.reserve(list.size());
  for (const places& p : list) expected.push_back(a[(p.i * width) + p.j] + b[(p.k * width) + p.l]);

  // The pipeline. The lambda captures the matrices, which only point to their storage.
  const thrust::device_vector<double> a_storage(a);
  const thrust::device_vector<double> b_storage(b);
  const thrust::device_vector<places> wanted(list);
  const auto left = matrix(a_storage, height, width);
  const auto right = matrix(b_storage, height, width);
  const auto add = [=] SLUICE_FN(const places& p) { return left(p.i, p.j) + right(p.k, p.l); };
  const std::vector<double> sums = wanted | on(ctx) | transform(add);

  recipe::require_agreement(sums == expected, "sums");
  const places& p = list.front();
  std::cout << sums.size() << " sums, from A[" << p.i << "][" << p.j << "] + B[" << p.k << "]["
            << p.l << "] = " << sums.front() << '\n';
}

// 2. An inner index that runs backwards, and results that are written forwards.

SLUICE_FN double box_plus(double a, double b) {
  return log10((exp(a + b) + 1) / (exp(a) + exp(b)));
}

void backwards_to_forwards(context& ctx) {
  const std::vector<double> r = made_up_matrix(4);
  const std::vector<double> v = made_up_matrix(5);

  // The loop. It leaves the last column of h alone.
  std::vector<double> expected(height * width);
  for (index_t i = 0; i < height; ++i) {
    for (index_t j = width - 2; j >= 0; --j) {
      const double a = r[(i * width) + j] + v[(i * width) + j];
      const double b = r[(i * width) + width - 1];
      expected[(i * width) + width - 2 - j] = box_plus(a, b);
    }
  }

  // The pipeline goes over the places that are written, and works out what each one reads.
  const thrust::device_vector<double> r_storage(r);
  const thrust::device_vector<double> v_storage(v);
  thrust::device_vector<double> h_storage(height * width);
  const auto rm = matrix(r_storage, height, width);
  const auto vm = matrix(v_storage, height, width);
  const auto element = [=] SLUICE_FN(index_t i, index_t written) {
    const index_t j = width - 2 - written;
    return box_plus(rm(i, j) + vm(i, j), rm(i, width - 1));
  };
  grid(height, width - 1) | on(ctx) | transform(element) |
      into(matrix(h_storage, height, width - 1, width));

  const std::vector<double> h = h_storage | on(ctx);
  const auto close = [](double x, double y) { return std::abs(x - y) < 1e-12; };
  recipe::require_agreement(std::ranges::equal(h, expected, close), "h");
  std::cout << height << " rows of h, from h[0][0] = " << h.front() << '\n';
}

// 3. A list for each item, down the item's column of a pitched matrix. `owners` is in order.

struct item_lists {
  std::vector<char> slots;
  std::vector<int> counts;

  bool operator==(const item_lists&) const = default;
};

item_lists build_lists(context& ctx, const std::vector<int>& owners,
                       const std::vector<char>& letters, int items, int longest, int pitch) {
  // The loop.
  item_lists expected{std::vector<char>(longest * pitch, '.'), std::vector<int>(items)};
  for (std::size_t e = 0; e < owners.size(); ++e) {
    const int item = owners[e];
    const int level = expected.counts[item]++;
    expected.slots[(level * pitch) + item] = letters[e];
  }

  // The pipeline. The columns of the storage are the rows of its transpose.
  const thrust::device_vector<int> owner(owners);
  const thrust::device_vector<char> letter(letters);
  thrust::device_vector<char> slots(longest * pitch, '.');
  thrust::device_vector<int> counts(items);
  zip(owner, letter) | on(ctx) |
      into_rows(transposed(matrix(slots, longest, items, pitch)), counts);

  item_lists lists{slots | on(ctx), counts | on(ctx)};
  recipe::require_agreement(lists == expected, "lists");
  return lists;
}

void lists_in_columns(context& ctx) {
  const item_lists few = build_lists(ctx, {0, 0, 2}, {'a', 'b', 'c'}, 3, 2, 3);
  std::cout << "the lists [[a, b], [], [c]] at pitch 3 give the slots "
            << std::string(few.slots.begin(), few.slots.end()) << " and the counts";
  for (const int length : few.counts) std::cout << ' ' << length;
  std::cout << '\n';

  constexpr int items = 10'000;
  constexpr int longest = 12;
  std::vector<int> owners;
  std::vector<char> letters;
  for (int item = 0; item < items; ++item) {
    for (int level = 0; level < item * 7 % (longest + 1); ++level) {
      owners.push_back(item);
      letters.push_back(static_cast<char>('a' + ((item + level) % 26)));
    }
  }
  build_lists(ctx, owners, letters, items, longest, 10'240);
  std::cout << items << " lists hold " << letters.size() << " letters\n";
}

void out_of_order(recipe::arguments args) {
  if (!args.empty()) throw std::runtime_error("out_of_order takes no arguments");
  context ctx;
  add_at_coordinates(ctx);
  backwards_to_forwards(ctx);
  lists_in_columns(ctx);
}

int main(int argc, char** argv) { return recipe::run(argc, argv, out_of_order); }
