// error: only the device knows how many items this pipeline gives
#include <sluice/sluice.hpp>

using namespace sluice;

void positive(const thrust::device_vector<float>& items, thrust::device_vector<float>& out) {
  items | where(_1 > 0) | into(out);
}
