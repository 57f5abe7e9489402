#include <sluice/base/errors.hpp>
#include <sluice/runtime/device_cell.hpp>
#include <tuple>

#include "alignment.hpp"
#include "context_state.hpp"
#include "device_state.hpp"
#include "fault_log.hpp"
#include "recording_state.hpp"

namespace sluice::detail::inline SLUICE_LIB {
namespace {

std::size_t bytes_of(index_t capacity, std::size_t item_bytes) {
  return static_cast<std::size_t>(
      checked_product("buffer", capacity, static_cast<index_t>(item_bytes)));
}

}  // namespace

device_cell::device_cell(std::size_t bytes, std::size_t alignment)
    : bytes_(bytes),
      owner_(&device_state::current()),
      last_write_(platform::create_event(), platform::destroy_event),
      block_(platform::allocate(bytes + slack_for(alignment))),
      data_(align_up(block_, alignment)) {}

device_cell::~device_cell() {
  if (owner_->is_alive()) {
    platform::drain(last_write_.get());
    platform::release(block_);
  } else {
    std::ignore = last_write_.release();
  }
}

void device_cell::require_alive() const { owner_->require_alive(); }

void device_cell::require_waitable(const char* op) const {
  refuse_recording(op);
  require_alive();
  if (captured_ && faults_->is_capturing()) {
    throw sluice_error(
        "a buffer or scalar cannot be waited for while a graph is captured from the pipeline that "
        "writes it; end the capture and launch the graph first");
  }
}

void device_cell::use_as_operand() {
  is_operand_.store(true, std::memory_order_relaxed);
  if (recording_state* recording = active_recording()) recording->note_use(*this);
}

void device_cell::written_under(const std::shared_ptr<fault_log>& faults, bool captured) {
  if (faults_ != faults) faults_ = faults;
  awaited_serial_ = 0;
  captured_ = captured;
}

void device_cell::written_on(stream_t stream, std::uint64_t serial) {
  platform::record(last_write_.get(), stream);
  awaited_serial_ = serial;
}

void device_cell::await_write() const {
  require_waitable("size or get");
  if (awaited_serial_ == 0 || !faults_->signals().arrives_soon(awaited_serial_)) {
    platform::sync(last_write_.get());
  }
  if (faults_) faults_->throw_first();
}

void device_cell::load(void* value, stream_t default_stream) const {
  if (exposed_) {
    refuse_capture("get", default_stream);
    platform::sync(default_stream);
  }
  await_write();
  owner_->copy_now(value, data_, bytes_);
}

void device_cell::load_now(void* value) const {
  require_alive();
  owner_->copy_now(value, data_, bytes_);
}

void device_cell::store(const void* value, stream_t default_stream) {
  require_waitable("set or clear");
  refuse_capture("set or clear", default_stream);
  // Pipelines that are already queued must still see the old value.
  platform::sync(last_write_.get());
  platform::copy_and_sync(data_, value, bytes_, default_stream);
}

void device_cell::store_now(const void* value) { owner_->copy_now(data_, value, bytes_); }

buffer_state::buffer_state(index_t capacity, std::size_t item_bytes, std::size_t alignment)
    : capacity_(capacity),
      length_(std::make_unique<device_cell>(sizeof(index_t))),
      host_length_(std::static_pointer_cast<index_t>(length_->owner().pinned().take())),
      pooled_(false) {
  length_->owner().zero_now(length_->data(), sizeof(index_t));
  if (capacity == 0) return;
  block_ = platform::allocate(bytes_of(capacity, item_bytes) + slack_for(alignment));
  data_ = align_up(block_, alignment);
}

buffer_state::buffer_state(index_t capacity, std::size_t item_bytes, std::size_t alignment,
                           stream_t stream)
    : capacity_(capacity),
      length_(std::make_unique<device_cell>(sizeof(index_t))),
      host_length_(std::static_pointer_cast<index_t>(length_->owner().pinned().take())),
      pooled_(true) {
  if (capacity == 0) return;
  block_ =
      length_->owner().pool_allocate(bytes_of(capacity, item_bytes) + slack_for(alignment), stream);
  data_ = align_up(block_, alignment);
}

buffer_state::~buffer_state() {
  const device_state& owner = length_->owner();
  length_.reset();  // waits, which freeing pool memory and host_length_ would not
  if (pooled_) {
    owner.pool_release_idle(block_);
  } else if (block_ != nullptr && owner.is_alive()) {
    platform::release(block_);
  }
}

void buffer_state::clear(stream_t default_stream) {
  const index_t none = 0;
  length_->store(&none, default_stream);
  *host_length_ = none;
}

void buffer_state::download(void* item, index_t position, std::size_t item_bytes) const {
  length_->owner().copy_now(item, static_cast<std::byte*>(data_) + bytes_of(position, item_bytes),
                            item_bytes);
}

void buffer_state::upload(const void* items, std::size_t item_bytes) {
  if (capacity_ == 0) return;
  length_->owner().copy_now(data_, items, bytes_of(capacity_, item_bytes));
  length_->store_now(&capacity_);
  *host_length_ = capacity_;
}

}  // namespace sluice::detail::inline SLUICE_LIB
