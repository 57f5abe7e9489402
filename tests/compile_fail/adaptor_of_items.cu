// error: calls f with the whole pipeline
#include <sluice/sluice.hpp>

using namespace sluice;

auto doubled() {
  return iota(9) | adaptor([](int x) { return 2 * x; });
}
