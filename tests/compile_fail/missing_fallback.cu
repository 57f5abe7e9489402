// error: give this reduction a fallback
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

void least(const std::vector<float>& items, float* out) { items | min().into(out); }
