// The same job with Thrust alone.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>

thrust::device_vector<int> above(const thrust::device_vector<float>& values) {
  using thrust::placeholders::_1;
  const thrust::counting_iterator<int> first(0);
  thrust::device_vector<int> hits(values.size());
  const auto last = first + static_cast<int>(values.size());
  hits.erase(thrust::copy_if(first, last, values.begin(), hits.begin(), _1 > 0.5F), hits.end());
  return hits;
}
