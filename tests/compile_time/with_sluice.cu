// The headline pipeline.
#include <thrust/device_vector.h>

#include <sluice/sluice.hpp>

thrust::device_vector<int> above(const thrust::device_vector<float>& values) {
  using namespace sluice;
  return values | where(_1 > 0.5F) | indices();
}
