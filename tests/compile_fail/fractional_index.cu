// error: gather takes its items as indices
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

auto picked(const std::vector<float>& items) { return items | gather(items) | sum(); }
