// error: other than nth_smallest and quantile
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

auto both(const std::vector<int>& v) { return v | reduce_all(sum(), quantile(0.5)); }
