// error: host code cannot see what this __device__ lambda returns
// cuda only
#include <sluice/sluice.hpp>

using namespace sluice;

void halve(device_span<int> items, device_span<double> halves) {
  items | transform([] __device__(int item) { return item / 2.0; }) | into(halves);
}
