#include "device_state.hpp"

#include <map>
#include <mutex>
#include <sluice/base/errors.hpp>
#include <sluice/runtime/execution.hpp>

namespace sluice::detail::inline SLUICE_LIB {

device_state& device_state::current() {
  thread_local device_state* last = nullptr;
  const std::uint64_t id = platform::cuda_context_id();
  if (last != nullptr && last->id_ == id) return *last;

  static auto* const mutex = new std::mutex;
  static auto* const all = new std::map<std::uint64_t, device_state*>;
  const capture_guard relaxed;
  const std::scoped_lock lock(*mutex);
  device_state*& state = (*all)[id];
  if (state == nullptr) state = new device_state(id);
  last = state;
  return *state;
}

bool device_state::has_context() const {
  (void)platform::current_device();  // throws once the runtime has unloaded the driver
  return platform::cuda_context_id() == id_ || platform::allocation_id(witness_) == witness_id_;
}

bool device_state::is_alive() const noexcept {
  try {
    return has_context();
  } catch (...) {
    return false;
  }
}

void device_state::require_alive() const {
  if (has_context()) return;
  throw sluice_error(
      "this context, buffer or scalar was made before the device was reset; make a new one");
}

void* device_state::pool_allocate(std::size_t bytes, stream_t stream) const {
  if (pool_ != nullptr) return platform::pool_allocate(pool_, bytes, stream);
  if (platform::is_capturing(stream)) {
    throw sluice_error(
        "on: this device has no memory pools, so a graph cannot allocate scratch; capture the "
        "pipeline on a context");
  }
  return platform::allocate(bytes);
}

void device_state::pool_release(void* block, stream_t stream) const noexcept {
  if (pool_ != nullptr) {
    platform::pool_release(block, stream);
  } else {
    platform::drain(stream);
    platform::release(block);
  }
}

void device_state::pool_release_idle(void* block) const noexcept {
  if (block == nullptr || !is_alive()) return;
  pool_release(block, own_stream_);
  platform::drain(own_stream_);  // so that any stream can have the block at once
}

std::byte* device_state::take_workspace() {
  {
    const std::scoped_lock lock(workspaces_mutex_);
    if (!idle_workspaces_.empty()) {
      std::byte* const idle = idle_workspaces_.back();
      idle_workspaces_.pop_back();
      return idle;
    }
    idle_workspaces_.reserve(++workspaces_);  // so that giving back cannot throw
  }
  void* const fresh = pool_allocate(grid_state_bytes + workspace_scratch_bytes, own_stream_);
  zero_now(fresh, grid_state_bytes);
  return static_cast<std::byte*>(fresh);
}

void device_state::give_back(std::byte* workspace) noexcept {
  const std::scoped_lock lock(workspaces_mutex_);
  idle_workspaces_.push_back(workspace);
}

void device_state::copy_now(void* to, const void* from, std::size_t bytes) const {
  const capture_guard relaxed;
  platform::copy(to, from, bytes, own_stream_);
  platform::sync(own_stream_);
}

void device_state::zero_now(void* to, std::size_t bytes) const {
  const capture_guard relaxed;
  platform::zero(to, bytes, own_stream_);
  platform::sync(own_stream_);
}

}  // namespace sluice::detail::inline SLUICE_LIB
