// error: scatter takes (position, value) items
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

void spread(const std::vector<int>& items, std::vector<int>& out) { items | scatter(out); }
