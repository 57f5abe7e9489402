// Launches a kernel through the CUDA driver. The runtime looks a kernel up at every launch, which
// for ours takes over a microsecond.
#pragma once

#include <sluice/base/config.hpp>

namespace sluice::detail::inline SLUICE_LIB {

/// For one thread. It remembers the last kernel. Only the CUDA back end defines it.
class direct_launcher {
 public:
  /// False if nothing was launched. The runtime may still succeed, and else it names the cause.
  [[nodiscard]] bool launch(const void* kernel, unsigned blocks, unsigned threads,
                            unsigned shared_bytes, stream_t stream, void** arguments);

 private:
  const void* kernel_ = nullptr;
  void* function_ = nullptr;
  std::uint64_t cuda_context_ = 0;  // the id of the only one in which function_ holds
};

}  // namespace sluice::detail::inline SLUICE_LIB
