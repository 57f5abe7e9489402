// error: this pipeline mixes host and device memory
#include <sluice/sluice.hpp>
#include <vector>

using namespace sluice;

float dot(const thrust::device_vector<float>& a, const std::vector<float>& b) {
  return zip(a, b) | transform(_1 * _2) | sum();
}
