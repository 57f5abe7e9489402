// error: only per-item stages and filters can come before
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

std::vector<float> heads(const std::vector<float>& items) {
  return rows(matrix(items, 2, 3)) | each(take(2) | sum());
}
