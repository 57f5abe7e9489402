// error: an integer total would drop the fractions
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

int total(const std::vector<float>& items) { return items | reduce(0, _1 + _2); }
