// A stage of your own that uses its input twice: how far each price is under its peak. Replaces:
//   for (x : price) { peak = max(peak, x); out.push_back(peak - x); }
#include <cuda/functional>
#include <iostream>
#include <sluice/sluice.hpp>

int main() {
  using namespace sluice;
  const auto drawdown = adaptor([](const auto& in) {
    return zip(in | inclusive_scan(cuda::maximum<>{}), in) | transform(_1 - _2);
  });
  const thrust::device_vector<int> price{5, 8, 6, 9, 4};

  std::cout << (price | drawdown) << ' ' << (price | drawdown | max(0)) << '\n';
  // [0, 0, 2, 0, 5] 5
}
