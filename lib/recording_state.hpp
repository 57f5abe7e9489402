// The insides of a recording.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <sluice/runtime/recording.hpp>
#include <vector>

#include "context_state.hpp"
#include "graph.hpp"

namespace sluice::detail::inline SLUICE_LIB {

struct recording_state {
  struct loop {
    std::unique_ptr<device_cell> state;
    platform::executable_graph launchable;
  };

  /// Keeps a scalar alive. A buffer is only borrowed, so its end is watched for.
  void note_use(const device_cell& cell);
  /// Throws if a buffer that it names is gone.
  void require_buffers(const char* op) const;

  std::shared_ptr<context_state> ctx;
  std::set<std::shared_ptr<const device_cell>> scalars;
  std::map<const device_cell*, std::weak_ptr<const void>> buffers;  // by their lengths
  bool swapped_a_buffer = false;
  std::set<device_cell*> written_cells;
  std::vector<std::function<void()>> pipelines;  // on the host back end
  platform::graph work;
  platform::executable_graph launchable;
  std::map<const void*, loop> loops;  // by the kernel that decides
};

/// The one that the calling thread is making, or null.
recording_state* active_recording();

}  // namespace sluice::detail::inline SLUICE_LIB
