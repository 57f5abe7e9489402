#if !defined(SLUICE_BACKEND_HOST)

#include <cuda_runtime_api.h>

#include <array>
#include <sluice/base/errors.hpp>
#include <string>
#include <vector>

#include "graph.hpp"

namespace sluice::detail::inline SLUICE_LIB::platform {
namespace {

constexpr int loop_driver = 12040;

std::string version_name(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

void require_loop_driver() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "cudaDriverGetVersion");
  if (driver >= loop_driver) return;
  throw sluice_error("run_while: conditional graph nodes need a driver for CUDA " +
                     version_name(loop_driver) + " or later, and this one is for " +
                     version_name(driver));
}

std::vector<cudaGraphNode_t> nodes_of(cudaGraph_t whole) {
  std::size_t size = 0;
  check(cudaGraphGetNodes(whole, nullptr, &size), "cudaGraphGetNodes");
  std::vector<cudaGraphNode_t> nodes(size);
  if (size != 0) check(cudaGraphGetNodes(whole, nodes.data(), &size), "cudaGraphGetNodes");
  return nodes;
}

const char* name_of(cudaGraphNodeType type) {
  switch (type) {
    case cudaGraphNodeTypeHost:
      return "a host function";
    case cudaGraphNodeTypeMemAlloc:
    case cudaGraphNodeTypeMemFree:
      return "an allocation or a free";
    case cudaGraphNodeTypeEventRecord:
    case cudaGraphNodeTypeWaitEvent:
      return "an event";
    default:
      return "another kind of graph node";
  }
}

void require_repeatable(cudaGraph_t body) {
  for (auto nodes = nodes_of(body); !nodes.empty();) {
    auto* const node = nodes.back();
    nodes.pop_back();
    cudaGraphNodeType type{};
    check(cudaGraphNodeGetType(node, &type), "cudaGraphNodeGetType");
    if (type == cudaGraphNodeTypeGraph) {
      cudaGraph_t child = nullptr;
      check(cudaGraphChildGraphNodeGetGraph(node, &child), "cudaGraphChildGraphNodeGetGraph");
      const auto inner = nodes_of(child);
      nodes.insert(nodes.end(), inner.begin(), inner.end());
    } else if (type != cudaGraphNodeTypeKernel && type != cudaGraphNodeTypeMemcpy &&
               type != cudaGraphNodeTypeMemset && type != cudaGraphNodeTypeEmpty) {
      throw sluice_error(
          std::string("run_while: the device repeats only kernels, copies and memsets, and the "
                      "recording has ") +
          name_of(type));
    }
  }
}

/// Adds a while node, and gives its body.
cudaGraph_t add_while(cudaGraph_t whole, cudaGraphConditionalHandle handle) {
  cudaGraphNodeParams parameters{};
  parameters.type = cudaGraphNodeTypeConditional;
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-union-access): CUDA's interface
  cudaConditionalNodeParams& loop = parameters.conditional;
  loop.handle = handle;
  loop.type = cudaGraphCondTypeWhile;
  loop.size = 1;
  cudaGraphNode_t node = nullptr;
#if CUDART_VERSION >= 13000
  check(cudaGraphAddNode(&node, whole, nullptr, nullptr, 0, &parameters), "cudaGraphAddNode");
#else
  check(cudaGraphAddNode(&node, whole, nullptr, 0, &parameters), "cudaGraphAddNode");
#endif
  return loop.phGraph_out[0];
}

}  // namespace

void graph_deleter::operator()(CUgraph_st* nodes) const noexcept {
  const capture_guard relaxed;
  if (cudaGraphDestroy(nodes) != cudaSuccess) forget_last_error();
}

void graph_deleter::operator()(CUgraphExec_st* launchable) const noexcept {
  const capture_guard relaxed;
  if (cudaGraphExecDestroy(launchable) != cudaSuccess) forget_last_error();
}

void begin_capture(stream_t stream) {
  if (stream == cudaStreamLegacy) {
    throw sluice_error(
        "record: the legacy default stream cannot be recorded; use context(), or a context that "
        "borrows another stream");
  }
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "cudaStreamBeginCapture");
}

graph end_capture(stream_t stream) {
  cudaGraph_t nodes = nullptr;
  const cudaError_t status = cudaStreamEndCapture(stream, &nodes);
  graph owner(nodes);
  check(status, "record: capturing the body, in which no CUDA call may wait or allocate,");
  return owner;
}

void abandon_capture(stream_t stream) noexcept {
  cudaGraph_t nodes = nullptr;
  if (cudaStreamEndCapture(stream, &nodes) != cudaSuccess) forget_last_error();
  const graph discarded(nodes);
}

executable_graph instantiate(const graph& nodes, stream_t stream) {
  const capture_guard relaxed;
  cudaGraphExec_t launchable = nullptr;
  check(cudaGraphInstantiate(&launchable, nodes.get(), 0), "cudaGraphInstantiate");
  executable_graph owner(launchable);
  check(cudaGraphUpload(launchable, stream), "cudaGraphUpload");
  return owner;
}

void launch(const executable_graph& launchable, stream_t stream) {
  check(cudaGraphLaunch(launchable.get(), stream), "cudaGraphLaunch");
}

graph make_loop(const graph& body, const void* decide, void* state, const int* fault_flag) {
  require_loop_driver();
  require_repeatable(body.get());
  const capture_guard relaxed;
  cudaGraph_t whole = nullptr;
  check(cudaGraphCreate(&whole, 0), "cudaGraphCreate");
  graph owner(whole);

  // Every launch starts the handle at 1, so the body runs at least once.
  cudaGraphConditionalHandle handle{};
  check(cudaGraphConditionalHandleCreate(&handle, whole, 1, cudaGraphCondAssignDefault),
        "cudaGraphConditionalHandleCreate");
  auto* const round = add_while(whole, handle);

  cudaGraphNode_t work = nullptr;
  check(cudaGraphAddChildGraphNode(&work, round, nullptr, 0, body.get()),
        "cudaGraphAddChildGraphNode");

  std::array<void*, 3> arguments{&handle, static_cast<void*>(&state),
                                 static_cast<void*>(&fault_flag)};
  cudaKernelNodeParams kernel{};
  kernel.func = const_cast<void*>(decide);  // NOLINT(cppcoreguidelines-pro-type-const-cast)
  kernel.gridDim = kernel.blockDim = dim3(1);
  kernel.kernelParams = arguments.data();
  cudaGraphNode_t decision = nullptr;
  check(cudaGraphAddKernelNode(&decision, round, &work, 1, &kernel), "cudaGraphAddKernelNode");
  return owner;
}

}  // namespace sluice::detail::inline SLUICE_LIB::platform

#endif
