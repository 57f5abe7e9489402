// error: the first function of expand gives a number of items
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

index_t children(const std::vector<float>& items) { return items | expand(_1, _2) | count(); }
