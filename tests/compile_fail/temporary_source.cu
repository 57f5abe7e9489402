// error: a temporary in the pipeline would be freed
#include <sluice/sluice.hpp>

using namespace sluice;

void store(buffer<int>& out) { buffer<int>(4) | nonzero() | into(out); }
