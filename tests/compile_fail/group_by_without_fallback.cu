// error: a group whose items are all filtered out would have no result
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

index_t groups(const std::vector<int>& items) {
  return items | group_by(_1, where(_1 > 0) | min()) | count();
}
