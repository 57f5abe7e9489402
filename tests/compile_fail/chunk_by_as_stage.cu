// error: is a source, not a stage
#include <sluice/sluice.hpp>

using namespace sluice;

auto some() { return iota(9) | chunk_by(_1 < _2) | count(); }
