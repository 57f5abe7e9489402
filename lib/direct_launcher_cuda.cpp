#if !defined(SLUICE_BACKEND_HOST)

#include <sluice/runtime/direct_launcher.hpp>

#include "driver_cuda.hpp"

namespace sluice::detail::inline SLUICE_LIB {

bool direct_launcher::launch(const void* kernel, unsigned blocks, unsigned threads,
                             unsigned shared_bytes, stream_t stream, void** arguments) {
  static auto* const launch_kernel = driver_call<decltype(cuLaunchKernel)>("cuLaunchKernel");
  const auto id = bound_context_id();
  if (launch_kernel == nullptr || !id) return false;
  if (kernel_ != kernel || cuda_context_ != *id) {
    cudaFunction_t found = nullptr;
    if (cudaGetFuncBySymbol(&found, kernel) != cudaSuccess) {
      platform::forget_last_error();
      return false;
    }
    kernel_ = kernel;
    function_ = found;
    cuda_context_ = *id;
  }
  return launch_kernel(static_cast<CUfunction>(function_), blocks, 1, 1, threads, 1, 1,
                       shared_bytes, stream, arguments, nullptr) == CUDA_SUCCESS;
}

}  // namespace sluice::detail::inline SLUICE_LIB

#endif
