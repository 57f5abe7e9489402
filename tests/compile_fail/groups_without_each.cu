// error: this source gives groups, not items
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

auto total(const std::vector<float>& items) { return rows(matrix(items, 2, 3)) | sum(); }
