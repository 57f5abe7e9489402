// error: each(...) takes per-item stages
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

std::vector<float> mirrored(const std::vector<float>& items) {
  return rows(matrix(items, 2, 3)) | each(reverse());
}
