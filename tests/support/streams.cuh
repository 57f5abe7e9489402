// Streams, and kernels that hold them up. For the CUDA back end only.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>

#include "support/graph.hpp"

namespace test {

class owned_stream {
 public:
  explicit owned_stream(unsigned flags = cudaStreamNonBlocking) {
    cudaStream_t made = nullptr;
    check_cuda(cudaStreamCreateWithFlags(&made, flags));
    stream_.reset(made, cudaStreamDestroy);
  }

  [[nodiscard]] cudaStream_t get() const { return stream_.get(); }

 private:
  std::shared_ptr<CUstream_st> stream_;
};

struct gate_flags {
  volatile int open;
  volatile int timed_out;
};

/// Spins for `cycles`, or until `flags` say to stop. A template, so that a header can define it.
template <class Flags>
__global__ void spin(Flags* flags, long long cycles) {
  const long long start = clock64();
  while (flags == nullptr || flags->open == 0) {
    if (clock64() - start < cycles) continue;
    if (flags != nullptr) flags->timed_out = 1;
    return;
  }
}

/// Copies on `stream` after some 20 ms, so that work which is not ordered after it sees old data.
template <class T>
void produce_slowly(cudaStream_t stream, T* to, const T* from, std::size_t items) {
  spin<gate_flags><<<1, 1, 0, stream>>>(nullptr, 40'000'000);
  check_cuda(cudaMemcpyAsync(to, from, items * sizeof(T), cudaMemcpyDeviceToDevice, stream));
}

/// Holds a stream while it lives, but for at most a few seconds, so that a wrong wait fails and
/// does not hang. Loading a kernel waits for the device: run the work once before closing a gate.
class gate {
 public:
  /// Each of `blocks` takes all the shared memory of a multiprocessor, if `crowds` is set.
  explicit gate(cudaStream_t stream, int blocks = 1, bool crowds = false) : stream_(stream) {
    int shared = 0;
    if (crowds) {
      check_cuda(cudaDeviceGetAttribute(&shared, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
      check_cuda(cudaFuncSetAttribute(spin<gate_flags>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      shared));
    }
    check_cuda(cudaHostAlloc(&flags_, sizeof(gate_flags), cudaHostAllocMapped));
    flags_->open = 0;
    flags_->timed_out = 0;
    spin<<<blocks, 1, shared, stream>>>(flags_, 6'000'000'000);
    check_cuda(cudaGetLastError());
  }

  gate(const gate&) = delete;
  gate& operator=(const gate&) = delete;

  ~gate() {
    flags_->open = 1;
    cudaStreamSynchronize(stream_);
    cudaFreeHost(flags_);
  }

  [[nodiscard]] bool is_closed() const { return flags_->timed_out == 0; }

 private:
  cudaStream_t stream_;
  gate_flags* flags_ = nullptr;
};

}  // namespace test
