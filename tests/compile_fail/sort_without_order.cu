// error: these keys have no operator<
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

struct point {
  float x;
  float y;
};

std::vector<point> sorted(const std::vector<point>& points) { return points | sort(); }
