// error: a by_key stage takes (key, value) items
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

std::vector<float> totals(const std::vector<float>& items) { return items | reduce_by_key(); }
