// What Sluice keeps for one CUDA context. After cudaDeviceReset, a device has a new one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

#include "pinned.hpp"
#include "platform.hpp"

namespace sluice::detail::inline SLUICE_LIB {

/// Never destroyed: global contexts and buffers need it until the process ends.
class device_state {
 public:
  /// That of the calling thread's CUDA context.
  static device_state& current();

  /// False once the CUDA context is gone. Its handles then dangle, and its addresses may be reused.
  [[nodiscard]] bool is_alive() const noexcept;
  /// Throws unless it is alive.
  void require_alive() const;

  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] int multiprocessors() const { return multiprocessors_; }
  [[nodiscard]] bool shares_managed_memory() const { return shares_managed_memory_; }
  /// Ordered with no user's stream.
  [[nodiscard]] stream_t own_stream() const { return own_stream_; }
  [[nodiscard]] pinned_store& pinned() { return pinned_; }

  /// In stream order. On a device with no pools, releasing synchronizes.
  [[nodiscard]] void* pool_allocate(std::size_t bytes, stream_t stream) const;
  void pool_release(void* block, stream_t stream) const noexcept;
  /// For a block that no stream uses any more.
  void pool_release_idle(void* block) const noexcept;

  /// What a context keeps, for one waiting call that has none: a grid state, and after it a little
  /// scratch. It must be idle when it is given back.
  static constexpr std::size_t workspace_scratch_bytes = 62 * std::size_t{1024};
  [[nodiscard]] std::byte* take_workspace();
  void give_back(std::byte* workspace) noexcept;

  /// These finish before they return, and wait for no user's stream.
  void copy_now(void* to, const void* from, std::size_t bytes) const;
  void zero_now(void* to, std::size_t bytes) const;

 private:
  explicit device_state(std::uint64_t id) : id_(id) {}

  [[nodiscard]] bool has_context() const;

  std::uint64_t id_;
  int device_ = platform::current_device();
  int multiprocessors_ = platform::multiprocessors(device_);
  bool shares_managed_memory_ = platform::shares_managed_memory(device_);
  void* witness_ = platform::allocate(1);  // CUDA frees it with the context
  std::uint64_t witness_id_ = platform::allocation_id(witness_);
  platform::pool_t pool_ = platform::create_pool(device_);
  stream_t own_stream_ = platform::create_stream(false);
  pinned_store pinned_;
  std::mutex workspaces_mutex_;
  std::size_t workspaces_ = 0;
  std::vector<std::byte*> idle_workspaces_;
};

}  // namespace sluice::detail::inline SLUICE_LIB
