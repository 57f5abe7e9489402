// error: does not say where its memory lives
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

auto items(const int* first) { return range(first, first + 3); }
