// error: these items have no operator<<
#include <ostream>
#include <sluice/sluice.hpp>

using namespace sluice;

struct point {
  int x;
};

void show(std::ostream& out, const buffer<point>& points) { out << points; }
