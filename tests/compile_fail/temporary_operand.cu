// error: this scalar is a temporary
#include <sluice/sluice.hpp>

using namespace sluice;

auto test() { return _1 > scalar<int>(3); }
