// error: a matrix borrows its storage
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

auto square() { return matrix(std::vector<int>(4), 2, 2); }
