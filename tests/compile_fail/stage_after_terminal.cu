// error: nothing can follow a terminal
#include <sluice/sluice.hpp>

using namespace sluice;

auto positive() { return count() | where(_1 > 0); }
