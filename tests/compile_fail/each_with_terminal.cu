// error: the only terminal that each(...) takes
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

std::vector<float> counts(const std::vector<float>& items) {
  return rows(matrix(items, 2, 3)) | each(histogram(2, 0, 1));
}
