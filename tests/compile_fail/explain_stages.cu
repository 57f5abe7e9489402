// error: explain(...) takes a terminal
#include <sluice/sluice.hpp>

using namespace sluice;

auto plan() { return iota(9) | explain(reverse()); }
