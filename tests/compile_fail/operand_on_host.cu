// error: mixes host and device memory
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

auto hits(const std::vector<int>& v, const scalar<int>& limit) {
  return v | where(_1 > limit) | count();
}
