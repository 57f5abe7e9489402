// error: a __device__ lambda cannot run on host data
// cuda only
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

std::vector<int> positive(const std::vector<float>& items) {
  return items | where([] __device__(float item) { return item > 0; }) | indices();
}
