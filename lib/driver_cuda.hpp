// The CUDA driver's functions. Asking the runtime for them spares users from linking its library.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <cstdint>
#include <optional>

#include "platform.hpp"

namespace sluice::detail::inline SLUICE_LIB {

/// Null if the driver lacks it.
template <class Function>
  requires std::is_function_v<Function>
Function* driver_call(const char* name) {
  void* address = nullptr;
  const cudaError_t status =
      cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableLegacyStream, nullptr);
  if (status == cudaSuccess) return reinterpret_cast<Function*>(address);
  platform::forget_last_error();
  return nullptr;
}

/// Empty before the thread's first use of the device, and after a reset.
inline std::optional<std::uint64_t> bound_context_id() {
  static auto* const get_current = driver_call<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  static auto* const get_id = driver_call<decltype(cuCtxGetId)>("cuCtxGetId");
  CUcontext current = nullptr;
  unsigned long long id = 0;  // NOLINT(google-runtime-int): the driver's type
  if (get_current == nullptr || get_id == nullptr || get_current(&current) != CUDA_SUCCESS ||
      current == nullptr || get_id(current, &id) != CUDA_SUCCESS) {
    return std::nullopt;
  }
  return id;
}

}  // namespace sluice::detail::inline SLUICE_LIB
