// The headline pipeline, as a new user would first write it.

#include <thrust/device_vector.h>

#include <cstdio>
#include <sluice/sluice.hpp>
#include <vector>

#ifdef EXPECTED_CCCL_MINOR
static_assert(CCCL_MINOR_VERSION == EXPECTED_CCCL_MINOR, "Sluice replaced the project's CCCL");
#endif

namespace {

bool has_device() {
#ifdef SLUICE_BACKEND_HOST
  return true;
#else
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
#endif
}

}  // namespace

int main() {
  using namespace sluice;
  const std::vector<float> signal{0.1F, 0.9F, 0.5F, 0.7F};
  const std::vector<int> expected{1, 3};

  const std::vector<int> host_hits =
      signal | where([] SLUICE_FN(float v) { return v > 0.5F; }) | indices();
  if (host_hits != expected) return 1;

  if (!has_device()) {
    std::puts("No GPU: the device pipeline was built, but not run.");
    return 0;
  }
  const thrust::device_vector<float> dev_vec(signal);
  const thrust::device_vector<int> hits = dev_vec | where(_1 > 0.5F) | indices();
  return hits == thrust::device_vector<int>(expected) ? 0 : 1;
}
