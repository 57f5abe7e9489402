// error: give a key function that returns one
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

struct point {
  int x;
};

index_t keys(const std::vector<point>& items) { return items | distinct() | count(); }
