// error: with_group needs a group
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

index_t items(const std::vector<int>& v) { return v | with_group() | count(); }
