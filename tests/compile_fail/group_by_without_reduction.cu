// error: group_by takes one or more reductions
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

index_t groups(const std::vector<int>& items) { return items | group_by(_1, sort()) | count(); }
