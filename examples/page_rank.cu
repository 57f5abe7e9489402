// Iterate PageRank until it settles, with no return to the host between rounds. Replaces:
//   do { for (v...) for (u : links_to(v)) next[v] += rank[u] / out[u]; ... } while (change > 1e-9);
#include <iomanip>
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  constexpr int n = 4;
  constexpr double damping = 0.85;
  const thrust::device_vector<int> starts{0, 1, 2, 4, 5};  // page v is linked from
  const thrust::device_vector<int> from{2, 0, 0, 1, 2};    // from[starts[v]] and on
  const thrust::device_vector<int> out{2, 1, 2, 0};        // each page's own links
  thrust::device_vector<double> rank(n, 1.0 / n);
  thrust::device_vector<double> next(n);
  scalar<double> lost;  // the rank of pages with no links, which all share
  scalar<double> change;
  const auto gap = [] SLUICE_FN(double a, double b) { return fabs(a - b); };

  context ctx;
  auto round = ctx.record([&] {
    zip(rank, out) | on(ctx) | where(_2 == 0) | transform(_1) | sum().into(lost);
    segments(from | gather(zip(rank, out)) | transform(_1 / _2), starts) | on(ctx) | each(sum()) |
        transform((damping * (_1 + (lost / n))) + ((1 - damping) / n)) | into(next);
    zip(rank, next) | on(ctx) | transform(gap) | sum().into(change);
    next | on(ctx) | into(rank);
  });
  round.run_while(change > 1e-9, 1000);

  std::cout << std::setprecision(3) << (rank | on(ctx)) << '\n';
  // [0.234, 0.187, 0.345, 0.234]
}
