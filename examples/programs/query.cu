// A table of order lines is stored by column. Answer TPC-H's query 6, a filtered sum; its query 1,
// a summary for each pair of return flag and line status; and its query 3, which joins the lines to
// their orders and customers, and finds the unshipped orders that are worth most.
#include <thrust/device_vector.h>

#include <cstdint>
#include <iomanip>
#include <iostream>
#include <sluice/sluice.hpp>
#include <stdexcept>

#include "checks/query.hpp"
#include "support/recipe.hpp"

using namespace sluice;
using namespace query_checks;

using device_column = thrust::device_vector<int>;
using device_table = line_items<device_column>;

// One pass, which stores nothing.
std::int64_t query_6(context& ctx, const device_table& t) {
  return zip(t.ship_date, t.discount, t.quantity, t.price) | on(ctx) |
         where(_1 >= start_of_1994 && _1 < start_of_1995 && _2 >= 5 && _2 <= 7 && _3 < 24) |
         transform(_4 * _2) | sum();
}

// Groups come in order of first appearance, so ORDER BY sorts the few results.
report query_1(context& ctx, const device_table& t) {
  const auto summaries = zip(t.quantity, t.price, t.discount, t.tax) | transform(summarize{});
  return zip(t.status, t.ship_date, summaries) | on(ctx) | where(_2 <= last_day_of_report) |
         group_by(_1, transform(_3) | sum()) | sort_by(_1);
}

// A filtered table keeps its origins, so index_in gives a row of the whole table of orders.
ranking query_3(context& ctx, const customers<device_column>& c, const orders<device_column>& o,
                const device_table& t) {
  const auto buyers = zip(c.id, c.segment) | where(_2 == building) | transform(_1);
  const auto placed = zip(o.id, o.customer, o.date) | where(_3 < mid_march_1995) |
                      where_in(buyers, _2) | transform(_1);
  return zip(t.order | index_in(placed), t.ship_date, t.price, t.discount) | on(ctx) |
         where(_1 >= 0 && _2 > mid_march_1995) | group_by(_1, transform(_3 * (100 - _4)) | sum()) |
         top_k(10, _2);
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
  const auto [c, o, t] = generate(75'000);
  const device_table table{t.order, t.ship_date, t.quantity, t.price, t.discount, t.tax, t.status};

  const std::int64_t revenue = query_6(ctx, table);
  recipe::require_agreement(revenue == query_6_by_loop(t), "query 6");
  std::cout << std::fixed << std::setprecision(2) << "query 6: revenue "
            << static_cast<double>(revenue) / 10'000 << "\nquery 1:\n";

  const report groups = query_1(ctx, table);
  recipe::require_agreement(groups == query_1_by_loop(t), "query 1");
  print(groups);

  const ranking best = query_3(ctx, {c.id, c.segment}, {o.id, o.customer, o.date}, table);
  recipe::require_agreement(best == query_3_by_loop(c, o, t), "query 3");
  std::cout << "query 3:\n   order     revenue   day\n";
  for (const auto& [row, total] : best) {
    std::cout << std::setw(8) << o.id[row] << std::setw(12) << static_cast<double>(total) / 10'000
              << std::setw(6) << o.date[row] << '\n';
  }
}

int main(int argc, char** argv) { return recipe::run(argc, argv, query); }
