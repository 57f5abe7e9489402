#if defined(SLUICE_BACKEND_HOST)

#include "graph.hpp"

namespace sluice::detail::inline SLUICE_LIB::platform {

void graph_deleter::operator()(CUgraph_st* /*nodes*/) const noexcept {}
void graph_deleter::operator()(CUgraphExec_st* /*launchable*/) const noexcept {}

void begin_capture(stream_t /*stream*/) {}
graph end_capture(stream_t /*stream*/) { return {}; }
void abandon_capture(stream_t /*stream*/) noexcept {}

executable_graph instantiate(const graph& /*nodes*/, stream_t /*stream*/) { return {}; }
void launch(const executable_graph& /*launchable*/, stream_t /*stream*/) {}

graph make_loop(const graph& /*body*/, const void* /*decide*/, void* /*state*/,
                const int* /*fault_flag*/) {
  return {};
}

}  // namespace sluice::detail::inline SLUICE_LIB::platform

#endif
