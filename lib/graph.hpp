// The CUDA runtime's graphs. On the host back end they are all null, and do nothing.
#pragma once

#include <memory>

#include "platform.hpp"

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
struct CUgraph_st;
struct CUgraphExec_st;
// NOLINTEND(readability-identifier-naming)

namespace sluice::detail::inline SLUICE_LIB::platform {

/// A graph that is running is freed when it ends.
struct graph_deleter {
  void operator()(CUgraph_st* nodes) const noexcept;
  void operator()(CUgraphExec_st* launchable) const noexcept;
};

using graph = std::unique_ptr<CUgraph_st, graph_deleter>;
using executable_graph = std::unique_ptr<CUgraphExec_st, graph_deleter>;

void begin_capture(stream_t stream);
graph end_capture(stream_t stream);
void abandon_capture(stream_t stream) noexcept;

/// Also uploads it on `stream`, so that the first launch allocates nothing.
executable_graph instantiate(const graph& nodes, stream_t stream);
void launch(const executable_graph& launchable, stream_t stream);

/// A graph that runs `body` and then one thread of `decide(handle, state, fault_flag)`, until that
/// sets the conditional handle to 0.
graph make_loop(const graph& body, const void* decide, void* state, const int* fault_flag);

}  // namespace sluice::detail::inline SLUICE_LIB::platform
