// Work that is captured once as a CUDA graph, and replayed.
#pragma once

#include <functional>
#include <memory>
#include <sluice/sluice.hpp>
#include <stdexcept>

namespace recipe {

#if defined(SLUICE_BACKEND_HOST)

/// The host back end has no graphs, so the work is simply done again.
inline std::function<void()> capture(sluice::stream_t /*stream*/, std::function<void()> work) {
  return work;
}

#else

/// Captures what `work` puts on `stream`, and gives a function that launches it.
inline std::function<void()> capture(cudaStream_t stream, const std::function<void()>& work) {
  const auto check = [](cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
  };
  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  try {
    work();
  } catch (...) {
    if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) cudaGraphDestroy(graph);
    throw;
  }
  check(cudaStreamEndCapture(stream, &graph));

  cudaGraphExec_t launchable = nullptr;
  const cudaError_t status = cudaGraphInstantiate(&launchable, graph, 0);
  cudaGraphDestroy(graph);
  check(status);
  const std::shared_ptr<CUgraphExec_st> owner(launchable, cudaGraphExecDestroy);
  return [=] { check(cudaGraphLaunch(owner.get(), stream)); };
}

#endif

}  // namespace recipe
