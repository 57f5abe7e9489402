// error: this callable cannot take these items
#include <sluice/sluice.hpp>

using namespace sluice;

thrust::device_vector<int> rising(const thrust::device_vector<float>& items) {
  return items | where([] SLUICE_FN(float a, float b) { return a < b; }) | indices();
}
