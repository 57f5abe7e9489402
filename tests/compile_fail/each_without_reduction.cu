// error: the body of each(...) must end in
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

std::vector<float> sorted(const std::vector<float>& items) {
  return rows(matrix(items, 2, 3)) | each(reverse());
}
