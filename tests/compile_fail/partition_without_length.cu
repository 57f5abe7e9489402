// error: only the device knows how many items each part gets
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

void split(const std::vector<int>& items, std::vector<int>& kept, std::vector<int>& rest) {
  items | partition_into(_1 > 0, kept, rest);
}
