// A loop that the device controls, through a conditional node of a graph.
#pragma once

#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/runtime/recording.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// In device memory and not in the graph, so that one graph serves every limit and tolerance.
template <std::invocable Condition>
struct loop_state {
  Condition holds;
  index_t rounds_left;
};

template <std::invocable Condition>
__global__ void start_loop_kernel(loop_state<Condition>* state, loop_state<Condition> start) {
  ::new (static_cast<void*>(state)) loop_state<Condition>(start);
}

template <std::invocable Condition>
__global__ void decide_kernel(cudaGraphConditionalHandle loop, loop_state<Condition>* state,
                              const int* fault_flag) {
  const bool goes_on = --state->rounds_left > 0 && *fault_flag == 0 && state->holds();
  cudaGraphSetConditional(loop, goes_on ? 1 : 0);
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu

namespace sluice::detail::inline SLUICE_ABI {

template <std::invocable Condition>
void repeat_while(const replay& rounds, const Condition& holds, index_t most) {
  using state = gpu::loop_state<Condition>;
  const auto* decide = reinterpret_cast<const void*>(gpu::decide_kernel<Condition>);
  auto* place = static_cast<state*>(rounds.prepare_loop(decide, sizeof(state), alignof(state)));
  gpu::start_loop_kernel<Condition><<<1, 1, 0, rounds.stream()>>>(place, state{holds, most});
  execution::check(cudaGetLastError(), "launching a kernel");
  rounds.run_loop(decide);
}

}  // namespace sluice::detail::inline SLUICE_ABI
