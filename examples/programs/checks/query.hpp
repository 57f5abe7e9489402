// For query.cu: its data, and the serial loops that its results are checked against.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/std/tuple>
#include <map>
#include <random>
#include <set>
#include <sluice/sluice.hpp>
#include <vector>

namespace query_checks {

using sluice::index_t;

// Dates are days since the start of 1992. Prices are cents, and rates are percentages.
constexpr int start_of_1994 = 731;
constexpr int start_of_1995 = 1096;
constexpr int mid_march_1995 = 1169;
constexpr int today = 1263;
constexpr int last_day_of_report = 2436;
constexpr int building = 1;  // a market segment

template <class Column>
struct customers {
  Column id;
  Column segment;
};

template <class Column>
struct orders {
  Column id;
  Column customer;
  Column date;
};

template <class Column>
struct line_items {
  Column order;
  Column ship_date;
  Column quantity;
  Column price;
  Column discount;
  Column tax;
  Column status;  // two letters: the return flag, and the line status
};

using host_column = std::vector<int>;
using host_table = line_items<host_column>;
struct summary {
  std::int64_t lines;
  std::int64_t quantity;
  std::int64_t price;
  std::int64_t discount;
  std::int64_t discounted;  // in 1/100 cents
  std::int64_t charged;     // in 1/10000 cents

  SLUICE_FN summary operator+(const summary& other) const {
    return {lines + other.lines,       quantity + other.quantity,     price + other.price,
            discount + other.discount, discounted + other.discounted, charged + other.charged};
  }
  bool operator==(const summary&) const = default;
};

struct summarize {
  SLUICE_FN summary operator()(int quantity, std::int64_t price, int discount, int tax) const {
    const std::int64_t discounted = price * (100 - discount);
    return {1, quantity, price, discount, discounted, discounted * (100 + tax)};
  }
};

using report = std::vector<cuda::std::tuple<int, summary>>;
using ranking = std::vector<cuda::std::tuple<index_t, std::int64_t>>;  // (order's row, revenue)

inline std::int64_t query_6_by_loop(const host_table& t) {
  std::int64_t revenue = 0;
  for (std::size_t i = 0; i < t.price.size(); ++i) {
    if (t.ship_date[i] >= start_of_1994 && t.ship_date[i] < start_of_1995 && t.discount[i] >= 5 &&
        t.discount[i] <= 7 && t.quantity[i] < 24) {
      revenue += std::int64_t{t.price[i]} * t.discount[i];
    }
  }
  return revenue;
}

inline report query_1_by_loop(const host_table& t) {
  std::map<int, summary> groups;
  for (std::size_t i = 0; i < t.price.size(); ++i) {
    if (t.ship_date[i] > last_day_of_report) continue;
    summary& total = groups[t.status[i]];
    total = total + summarize{}(t.quantity[i], t.price[i], t.discount[i], t.tax[i]);
  }
  report result;
  for (const auto& [status, total] : groups) result.emplace_back(status, total);
  return result;
}

inline ranking query_3_by_loop(const customers<host_column>& c, const orders<host_column>& o,
                               const host_table& t) {
  std::set<int> buyers;
  for (std::size_t i = 0; i < c.id.size(); ++i) {
    if (c.segment[i] == building) buyers.insert(c.id[i]);
  }
  std::map<int, index_t> row_of;
  for (index_t i = 0; i < std::ssize(o.id); ++i) {
    if (o.date[i] < mid_march_1995 && buyers.contains(o.customer[i])) row_of[o.id[i]] = i;
  }
  std::map<index_t, std::int64_t> revenue;
  for (std::size_t i = 0; i < t.price.size(); ++i) {
    if (t.ship_date[i] <= mid_march_1995 || !row_of.contains(t.order[i])) continue;
    revenue[row_of[t.order[i]]] += std::int64_t{t.price[i]} * (100 - t.discount[i]);
  }
  ranking best;
  for (const auto& [row, total] : revenue) best.emplace_back(row, total);
  std::ranges::stable_sort(best, {}, [](const auto& order) { return -cuda::std::get<1>(order); });
  best.resize(std::min<std::size_t>(best.size(), 10));
  return best;
}

struct database {
  customers<host_column> c;
  orders<host_column> o;
  host_table t;
};

inline database generate(int order_count) {
  std::mt19937 random(1);
  const auto between = [&](int lo, int hi) {
    return std::uniform_int_distribution(lo, hi)(random);
  };
  database all;
  auto& [c, o, t] = all;
  for (int i = 0; i < order_count / 10; ++i) {
    c.id.push_back(1000 + (3 * i));
    c.segment.push_back(between(0, 4));
  }
  for (int i = 0; i < order_count; ++i) {
    o.id.push_back(1 + (4 * i));
    o.customer.push_back(c.id[between(0, (order_count / 10) - 1)]);
    o.date.push_back(between(0, 2405));
    for (int lines = between(1, 7); lines > 0; --lines) {
      const int shipped = o.date.back() + between(1, 121);
      const bool is_received = shipped + between(1, 30) <= today;
      const char return_flag = is_received ? "AR"[between(0, 1)] : 'N';
      t.order.push_back(o.id.back());
      t.ship_date.push_back(shipped);
      t.quantity.push_back(between(1, 50));
      t.price.push_back(t.quantity.back() * between(90'000, 200'000));
      t.discount.push_back(between(0, 10));
      t.tax.push_back(between(0, 8));
      t.status.push_back((return_flag << 8) | (shipped > today ? 'O' : 'F'));
    }
  }
  return all;
}

}  // namespace query_checks
