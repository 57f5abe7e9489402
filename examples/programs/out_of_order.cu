// Three loops that do not walk their arrays from front to back: one reads at arbitrary coordinates,
// one runs backwards and writes forwards, and one keeps a list down each column of a matrix.
#include <thrust/device_vector.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "checks/out_of_order.hpp"
#include "support/recipe.hpp"

using namespace sluice;
using namespace out_of_order_checks;

// Replaces:
//   for (p : list) sums.push_back(A[p.i][p.j] + B[p.k][p.l]);
void add_at_coordinates(context& ctx, const std::vector<double>& a, const std::vector<double>& b,
                        const std::vector<places>& list) {
  const thrust::device_vector<double> a_storage(a);
  const thrust::device_vector<double> b_storage(b);
  const thrust::device_vector<places> wanted(list);

  // The lambda captures the matrices, which only point to their storage.
  const auto left = matrix(a_storage, height, width);
  const auto right = matrix(b_storage, height, width);
  const auto add = [=] SLUICE_FN(const places& p) { return left(p.i, p.j) + right(p.k, p.l); };
  const std::vector<double> sums = wanted | on(ctx) | transform(add);

  recipe::require_agreement(sums == sums_by_loop(a, b, list), "sums");
  const places& p = list.front();
  std::cout << sums.size() << " sums, from A[" << p.i << "][" << p.j << "] + B[" << p.k << "]["
            << p.l << "] = " << sums.front() << '\n';
}

// Replaces this, which leaves the last column of h alone:
//   for (i...) for (j = width - 2; j >= 0; --j)
//     h[i][width - 2 - j] = box_plus(r[i][j] + v[i][j], r[i][width - 1]);
void backwards_to_forwards(context& ctx, const std::vector<double>& r,
                           const std::vector<double>& v) {
  const thrust::device_vector<double> r_storage(r);
  const thrust::device_vector<double> v_storage(v);
  thrust::device_vector<double> h_storage(height * width);

  // The pipeline goes over the places that are written, and works out what each one reads.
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
  recipe::require_agreement(std::ranges::equal(h, h_by_loop(r, v), close), "h");
  std::cout << height << " rows of h, from h[0][0] = " << h.front() << '\n';
}

// Replaces this, where the owners never decrease:
//   for (e...) slots[counts[owner[e]]++ * pitch + owner[e]] = letter[e];
item_lists build_lists(context& ctx, const entries& given, int pitch) {
  const thrust::device_vector<int> owner(given.owners);
  const thrust::device_vector<char> letter(given.letters);
  thrust::device_vector<char> slots(given.longest * pitch, '.');
  thrust::device_vector<int> counts(given.items);

  // The columns of the storage are the rows of its transpose.
  zip(owner, letter) | on(ctx) |
      into_rows(transposed(matrix(slots, given.longest, given.items, pitch)), counts);

  item_lists lists{slots | on(ctx), counts | on(ctx)};
  recipe::require_agreement(lists == lists_by_loop(given, pitch), "lists");
  return lists;
}

void lists_in_columns(context& ctx, const entries& many) {
  const item_lists few = build_lists(ctx, {{0, 0, 2}, {'a', 'b', 'c'}, 3, 2}, 3);
  std::cout << "the lists [[a, b], [], [c]] at pitch 3 give the slots "
            << std::string(few.slots.begin(), few.slots.end()) << " and the counts";
  for (const int length : few.counts) std::cout << ' ' << length;
  std::cout << '\n';

  build_lists(ctx, many, 10'240);
  std::cout << many.items << " lists hold " << many.letters.size() << " letters\n";
}

void out_of_order(recipe::arguments args) {
  if (!args.empty()) throw std::runtime_error("out_of_order takes no arguments");
  context ctx;
  add_at_coordinates(ctx, made_up_matrix(1), made_up_matrix(2), made_up_places());
  backwards_to_forwards(ctx, made_up_matrix(4), made_up_matrix(5));
  lists_in_columns(ctx, made_up_entries());
}

int main(int argc, char** argv) { return recipe::run(argc, argv, out_of_order); }
