// error: is a source, not a stage
#include <sluice/sluice.hpp>

using namespace sluice;

auto some() { return iota(9) | windows(3) | count(); }
