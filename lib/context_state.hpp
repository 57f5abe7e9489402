// The insides of a context.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <sluice/runtime/context.hpp>
#include <vector>

#include "device_state.hpp"
#include "fault_log.hpp"

namespace sluice::detail::inline SLUICE_LIB {

/// Throws if a graph is captured from `stream`. Synchronizing it would invalidate the capture.
void refuse_capture(const char* op, stream_t stream);

/// Throws if the calling thread is inside `record`, for an `op` that waits.
void refuse_recording(const char* op);

/// Throws unless `owner`, which is on `its_device`, is on the current one.
void require_current_device(const char* op, const char* owner, int its_device, int current);

struct context_state {
  struct block {
    void* data = nullptr;
    std::size_t bytes = 0;
  };

  /// With no stream, it makes one.
  context_state(any_allocator user_allocator, std::optional<stream_t> borrowed);
  context_state(const context_state&) = delete;
  context_state& operator=(const context_state&) = delete;
  ~context_state();

  /// Before any use of the stream: orders the calling thread's work after the last user's.
  void take_over();

  /// Whether the calling thread is inside this context's `record`.
  [[nodiscard]] bool is_recorded() const;

  /// In the order of the context's stream.
  [[nodiscard]] void* allocate(std::size_t bytes) const;
  void release(const block& done) const noexcept;

  /// Replaces the scratch by a larger block.
  void grow(std::size_t bytes);

  any_allocator allocator;
  lowering route = lowering::automatic;
  bool treats_inputs_as_long = false;
  device_state& device;
  std::shared_ptr<fault_log> faults;
  std::unique_ptr<device_cell> grid_state;
  bool owns_stream;
  stream_t stream;
  std::uint64_t last_thread = 0;  // kept only for cudaStreamPerThread

  block storage;
  bool storage_captured = false;
  std::vector<block> captured;    // outgrown, but a graph may still use it
  std::size_t midway_demand = 0;  // the most that a pipeline found it needed midway
};

}  // namespace sluice::detail::inline SLUICE_LIB
