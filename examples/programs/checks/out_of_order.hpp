// For out_of_order.cu: its data, and the serial loops that its results are checked against.
#pragma once

#include <cmath>
#include <random>
#include <sluice/sluice.hpp>
#include <vector>

namespace out_of_order_checks {

using sluice::index_t;

constexpr index_t height = 300;
constexpr index_t width = 211;

struct places {
  index_t i, j, k, l;
};

// Each letter belongs to one of the `items`, and the owners never decrease.
struct entries {
  std::vector<int> owners;
  std::vector<char> letters;
  int items;
  int longest;  // no item has more letters
};

struct item_lists {
  std::vector<char> slots;
  std::vector<int> counts;

  bool operator==(const item_lists&) const = default;
};

SLUICE_FN inline double box_plus(double a, double b) {
  return log10((exp(a + b) + 1) / (exp(a) + exp(b)));
}

inline std::vector<double> sums_by_loop(const std::vector<double>& a, const std::vector<double>& b,
                                        const std::vector<places>& list) {
  std::vector<double> sums;
  sums.reserve(list.size());
  for (const places& p : list) sums.push_back(a[(p.i * width) + p.j] + b[(p.k * width) + p.l]);
  return sums;
}

inline std::vector<double> h_by_loop(const std::vector<double>& r, const std::vector<double>& v) {
  std::vector<double> h(height * width);
  for (index_t i = 0; i < height; ++i) {
    for (index_t j = width - 2; j >= 0; --j) {
      const double a = r[(i * width) + j] + v[(i * width) + j];
      const double b = r[(i * width) + width - 1];
      h[(i * width) + width - 2 - j] = box_plus(a, b);
    }
  }
  return h;
}

inline item_lists lists_by_loop(const entries& given, int pitch) {
  item_lists lists{std::vector<char>(given.longest * pitch, '.'), std::vector<int>(given.items)};
  for (std::size_t e = 0; e < given.owners.size(); ++e) {
    const int item = given.owners[e];
    const int level = lists.counts[item]++;
    lists.slots[(level * pitch) + item] = given.letters[e];
  }
  return lists;
}

inline std::vector<double> made_up_matrix(unsigned seed) {
  std::mt19937 generator(seed);
  std::uniform_real_distribution<double> draw(-2, 2);
  std::vector<double> elements(height * width);
  for (double& element : elements) element = draw(generator);
  return elements;
}

inline std::vector<places> made_up_places() {
  std::mt19937 generator(3);
  std::uniform_int_distribution<index_t> row(0, height - 1);
  std::uniform_int_distribution<index_t> col(0, width - 1);
  std::vector<places> list(100'000);
  for (places& p : list) p = {row(generator), col(generator), row(generator), col(generator)};
  return list;
}

inline entries made_up_entries() {
  entries made{{}, {}, 10'000, 12};
  for (int item = 0; item < made.items; ++item) {
    for (int level = 0; level < item * 7 % (made.longest + 1); ++level) {
      made.owners.push_back(item);
      made.letters.push_back(static_cast<char>('a' + ((item + level) % 26)));
    }
  }
  return made;
}

}  // namespace out_of_order_checks
