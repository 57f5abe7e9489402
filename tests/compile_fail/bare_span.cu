// error: a bare span or pointer does not say where its memory lives
#include <sluice/sluice.hpp>
#include <span>
#include <vector>

using namespace sluice;

std::vector<int> positive(std::span<const float> items) {
  return items | where(_1 > 0) | indices();
}
