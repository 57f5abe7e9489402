// error: a pointer to a member function
#include <sluice/sluice.hpp>

using namespace sluice;

struct point {
  int x;
  [[nodiscard]] int twice() const { return 2 * x; }
};

auto total(const buffer<point>& points) { return points | transform(&point::twice) | count(); }
