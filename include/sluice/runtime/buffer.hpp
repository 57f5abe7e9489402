// Uninitialised device memory whose length stays on the device.
#pragma once

#include <memory>
#include <sluice/base/no_iteration.hpp>
#include <sluice/runtime/context.hpp>
#include <sluice/runtime/device_cell.hpp>

namespace sluice::inline SLUICE_LIB {

/// Room for `capacity` items on the device, and a length that pipelines write and read there.
template <detail::plain_data T>
class buffer {
 public:
  using value_type = T;

  /// Has no room, like a buffer that was moved from.
  buffer() = default;

  explicit buffer(index_t capacity)
      : state_(std::make_unique<detail::buffer_state>(capacity, sizeof(T), alignof(T))) {}

  [[nodiscard]] T* data() { return state_ ? static_cast<T*>(state_->data()) : nullptr; }
  [[nodiscard]] const T* data() const { return state_ ? static_cast<T*>(state_->data()) : nullptr; }
  [[nodiscard]] index_t capacity() const { return state_ ? state_->capacity() : 0; }

  /// Waits for the last pipeline that wrote this buffer, and throws its faults.
  [[nodiscard]] index_t size() const {
    if (!state_) return 0;
    state_->length().await_write();
    return *state_->host_length();
  }

  /// Waits for `ctx` instead, which also covers graph replays on its stream.
  [[nodiscard]] index_t size(context& ctx) const {
    if (state_) state_->length().require_alive();
    ctx.sync();
    return state_ ? *state_->host_length() : 0;
  }

  /// Sets the length to 0 for every later pipeline. Waits for the last write.
  void clear(detail::default_stream mode = detail::default_stream::SLUICE_DETAIL_STREAM_MODE) {
    if (state_) state_->clear(detail::explicit_stream(nullptr, mode));
  }

  void swap(buffer& other) noexcept {
    detail::note_swap(state_.get());
    detail::note_swap(other.state_.get());
    state_.swap(other.state_);
  }
  friend void swap(buffer& a, buffer& b) noexcept { a.swap(b); }

  friend detail::no_iterator<buffer> begin(const buffer& /*items*/) {
    return detail::no_iterator<buffer>::refuse();
  }
  friend detail::no_iterator<buffer> end(const buffer& /*items*/) { return {}; }

 private:
  friend detail::access;

  explicit buffer(std::unique_ptr<detail::buffer_state> state) : state_(std::move(state)) {}

  std::unique_ptr<detail::buffer_state> state_;
};

}  // namespace sluice::inline SLUICE_LIB

namespace sluice::detail::inline SLUICE_LIB {

template <class T>
inline constexpr bool is_buffer = false;
template <class T>
inline constexpr bool is_buffer<buffer<T>> = true;

}  // namespace sluice::detail::inline SLUICE_LIB
