// error: has a value only in a pipeline
#include <ostream>
#include <sluice/sluice.hpp>

using namespace sluice;

void show(std::ostream& out, const scalar<int>& n) { out << (n + 1); }
