// error: a filtered pipeline has no fixed positions
#include <sluice/sluice.hpp>

using namespace sluice;

float dot(const thrust::device_vector<float>& a, const thrust::device_vector<float>& b) {
  return zip(a | where(_1 > 0), b) | transform(_1 * _2) | sum();
}
