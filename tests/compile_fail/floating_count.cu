// error: a count must be an integer
#include <sluice/sluice.hpp>

using namespace sluice;

auto some(const scalar<float>& n) { return iota(9) | take(n); }
