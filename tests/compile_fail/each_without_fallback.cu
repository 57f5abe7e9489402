// error: an empty group would have no result
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

index_t minima(const std::vector<float>& items) {
  return rows(matrix(items, 2, 3)) | each(min()) | count();
}
