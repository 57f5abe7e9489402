// error: append_to needs to know where the items end
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

void extend(std::vector<int>& out) { iota(3) | append_to(out); }
