// error: each(...) needs groups
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

std::vector<float> sums(const std::vector<float>& items) {
  return matrix(items, 2, 3) | each(sum());
}
