// Launches our kernels and CUB's on an execution's stream. Planning only counts scratch.
#pragma once

#include <cuda_runtime.h>

#include <sluice/backend/cuda/common/tuning.cuh>
#include <sluice/runtime/direct_launcher.hpp>
#include <sluice/runtime/execution.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
inline constexpr int most_resident_blocks = 1024 / block_threads;
#else
inline constexpr int most_resident_blocks = 1536 / block_threads;
#endif

/// A block's threads, and its dynamic shared memory.
struct block_size {
  // NOLINTNEXTLINE(google-explicit-constructor): most kernels have only threads
  block_size(index_t count, std::size_t bytes = 0)
      : threads(static_cast<unsigned>(count)), shared_bytes(static_cast<unsigned>(bytes)) {}

  unsigned threads;
  unsigned shared_bytes;
};

template <class... Args>
void launch(execution& exec, void (*kernel)(Args...), index_t blocks, block_size block,
            std::type_identity_t<Args>... args) {
  if (exec.planning()) return;
  thread_local direct_launcher launcher;
  void* arguments[] = {static_cast<void*>(&args)...};
  if (exec.is_live() && !exec.capturing() &&
      launcher.launch(reinterpret_cast<const void*>(kernel), static_cast<unsigned>(blocks),
                      block.threads, block.shared_bytes, exec.stream(), arguments)) {
    return;
  }
  kernel<<<static_cast<unsigned>(blocks), block.threads, block.shared_bytes, exec.stream()>>>(
      args...);
  execution::check(cudaGetLastError(), "launching a kernel");
}

/// The shared memory that a block may ask for.
inline std::size_t most_shared_bytes() {
  int device = 0;
  int bytes = 0;
  execution::check(cudaGetDevice(&device), "cudaGetDevice");
  execution::check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
                   "cudaDeviceGetAttribute");
  return static_cast<std::size_t>(bytes);
}

/// With more than 48 KiB of shared memory, which must be the same for every launch on one device.
/// The limit is set each time, since it belongs to a device and a reset clears it.
template <class... Args>
void launch_with_shared(execution& exec, void (*kernel)(Args...), index_t blocks, int threads,
                        int bytes, const std::type_identity_t<Args>&... args) {
  if (exec.planning()) return;
  execution::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
                   "loading a kernel");
  gpu::launch(exec, kernel, blocks, {threads, static_cast<std::size_t>(bytes)}, args...);
}

/// A grid of `block_threads` for `wanted` blocks' work: at least one block, and at most `waves`
/// times as many as fit on the GPU at once.
template <auto Kernel>
index_t grid_for(const execution& exec, index_t wanted, int waves) {
  static const int per_multiprocessor = [] {
    int blocks = 0;
    execution::check(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, Kernel, block_threads, 0),
        "loading a kernel");
    return blocks;
  }();
  return max_index(1,
                   min_index(wanted, index_t{waves} * per_multiprocessor * exec.multiprocessors()));
}

/// Whether `lowering::cub` applies. CUB takes its lengths from the host, so it needs a bound to pad
/// to.
inline bool takes_cub(const execution& exec, const extent& length) {
  return exec.prefers_cub() && length.bound != unbounded;
}

/// Makes both phases of a CUB call: `call(void* temporary, std::size_t& bytes)`.
template <class Call>
void call_cub(execution& exec, const char* name, const Call& call) {
  exec.note_call(name);
  std::size_t bytes = 0;
  execution::check(call(nullptr, bytes), name);
  void* temporary = exec.temporary<std::byte>(static_cast<index_t>(bytes));
  if (!exec.planning()) execution::check(call(temporary, bytes), name);
}

template <class F>
__global__ void once_kernel(F f) {
  f();
}

template <class F>
void launch_once(execution& exec, const F& f) {
  gpu::launch(exec, once_kernel<F>, 1, 1, f);
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
