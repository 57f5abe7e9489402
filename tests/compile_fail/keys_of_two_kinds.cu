// error: integers compare only with integers
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

index_t matches(const std::vector<int>& items, const std::vector<float>& table) {
  return items | where_in(table) | count();
}
