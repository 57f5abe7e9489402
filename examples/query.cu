// A table of order lines is stored by column. Answer TPC-H's query 6, a filtered sum, and its query
// 1, a summary for each pair of return flag and line status.
#include <thrust/device_vector.h>

#include <cstdint>
#include <cuda/std/tuple>
#include <iomanip>
#include <iostream>
#include <map>
#include <random>
#include <sluice/sluice.hpp>
#include <stdexcept>
#include <vector>

#include "support/recipe.hpp"

using namespace sluice;

// Dates are days since the start of 1992. Prices are cents, and rates are percentages.
constexpr int start_of_1994 = 731;
constexpr int start_of_1995 = 1096;
constexpr int today = 1263;
constexpr int last_day_of_report = 2436;

template <class Column>
struct line_items {
  Column ship_date;
  Column quantity;
  Column price;
  Column discount;
  Column tax;
  Column status;  // two letters: the return flag, and the line status
};

using host_table = line_items<std::vector<int>>;
using device_table = line_items<thrust::device_vector<int>>;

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

// The loops that the pipelines replace.
std::int64_t query_6_by_loop(const host_table& t) {
  std::int64_t revenue = 0;
  for (std::size_t i = 0; i < t.price.size(); ++i) {
    if (t.ship_date[i] >= start_of_1994 && t.ship_date[i] < start_of_1995 && t.discount[i] >= 5 &&
        t.discount[i] <= 7 && t.quantity[i] < 24) {
      revenue += std::int64_t{t.price[i]} * t.discount[i];
    }
  }
  return revenue;
}

report query_1_by_loop(const host_table& t) {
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

// One pass, which stores nothing.
std::int64_t query_6(context& ctx, const device_table& t) {
  return zip(t.ship_date, t.discount, t.quantity, t.price) | on(ctx) |
         where(_1 >= start_of_1994 && _1 < start_of_1995 && _2 >= 5 && _2 <= 7 && _3 < 24) |
         transform(_4 * _2) | sum();
}

// GROUP BY is a sort and a reduce_by_key. Only the keys and row numbers are sorted: the other
// columns are gathered, and the summaries made, as they are added up.
report query_1(context& ctx, const device_table& t) {
  const auto summaries = zip(t.quantity, t.price, t.discount, t.tax) | transform(summarize{});
  return t.status | on(ctx) | where_mask(t.ship_date | transform(_1 <= last_day_of_report)) |
         sort() | indices() | gather(zip(t.status, summaries)) | reduce_by_key();
}

host_table generate(int lines) {
  std::mt19937 random(1);
  const auto between = [&](int lo, int hi) {
    return std::uniform_int_distribution(lo, hi)(random);
  };
  host_table t;
  for (int i = 0; i < lines; ++i) {
    const int shipped = between(1, 2526);
    const bool is_received = shipped + between(1, 30) <= today;
    const char return_flag = is_received ? "AR"[between(0, 1)] : 'N';
    t.ship_date.push_back(shipped);
    t.quantity.push_back(between(1, 50));
    t.price.push_back(t.quantity.back() * between(90'000, 200'000));
    t.discount.push_back(between(0, 10));
    t.tax.push_back(between(0, 8));
    t.status.push_back((return_flag << 8) | (shipped > today ? 'O' : 'F'));
  }
  return t;
}

void print(const report& groups) {
  std::cout << "status  lines  quantity         price    discounted       charged"
               "  mean quantity  mean price  mean discount\n";
  for (const auto& [status, total] : groups) {
    const auto cell = [](int width, std::int64_t amount, std::int64_t per) {
      std::cout << std::setw(width) << static_cast<double>(amount) / static_cast<double>(per);
    };
    std::cout << static_cast<char>(status >> 8) << ' ' << static_cast<char>(status & 255)
              << std::setw(10) << total.lines << std::setw(10) << total.quantity;
    cell(14, total.price, 100);
    cell(14, total.discounted, 10'000);
    cell(14, total.charged, 1'000'000);
    cell(15, total.quantity, total.lines);
    cell(12, total.price, 100 * total.lines);
    cell(15, total.discount, 100 * total.lines);
    std::cout << '\n';
  }
}

void query(recipe::arguments args) {
  if (!args.empty()) throw std::runtime_error("query takes no arguments");
  context ctx;
  const host_table t = generate(300'000);
  const device_table table{t.ship_date, t.quantity, t.price, t.discount, t.tax, t.status};

  const std::int64_t revenue = query_6(ctx, table);
  recipe::require_agreement(revenue == query_6_by_loop(t), "query 6");
  std::cout << std::fixed << std::setprecision(2) << "query 6: revenue "
            << static_cast<double>(revenue) / 10'000 << "\nquery 1:\n";

  const report groups = query_1(ctx, table);
  recipe::require_agreement(groups == query_1_by_loop(t), "query 1");
  print(groups);
}

int main(int argc, char** argv) { return recipe::run(argc, argv, query); }
