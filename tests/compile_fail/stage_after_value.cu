// error: this is one value on the host
#include <sluice/sluice.hpp>

using namespace sluice;

void store(scalar<index_t>& n) { iota(9) | count() | into(n); }
