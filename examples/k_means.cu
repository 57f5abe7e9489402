// Move k centres until no point changes its centre. The device runs the whole loop. Replaces:
//   do { for (i...) owner[i] = nearest(x[i]); for (c...) centre[c] = mean(its x); } while (moved);
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  constexpr int n = 6;
  constexpr int k = 2;
  const thrust::device_vector<double> x{1, 2, 3, 10, 11, 15};
  thrust::device_vector<double> centre{1, 2};
  thrust::device_vector<int> owner(n, -1);
  thrust::device_vector<int> nearest(n);
  scalar<index_t> moved;
  const auto p = view(x);
  const auto c = view(centre);
  const auto distance = [=] SLUICE_FN(index_t i, index_t j) { return fabs(p[i] - c[j]); };

  context ctx;
  auto round = ctx.record([&] {
    rows(grid(n, k) | transform(distance)) | on(ctx) | each(argmin(0)) | transform(_1 % k) |
        into(nearest);
    zip(owner, nearest) | on(ctx) | where(_1 != _2) | count().into(moved);
    nearest | on(ctx) | into(owner);
    zip(owner, x) | on(ctx) | group_by(_1, transform(_2) | mean()) | at_most(k) | scatter(centre);
  });
  round.run_while(moved, 100);

  std::cout << (centre | on(ctx)) << ' ' << (owner | on(ctx)) << '\n';
  // [2, 12] [0, 0, 0, 1, 1, 1]
}
