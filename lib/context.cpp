#include <atomic>
#include <sluice/base/errors.hpp>
#include <sluice/runtime/context.hpp>
#include <sluice/runtime/execution.hpp>
#include <string>

#include "context_state.hpp"
#include "platform.hpp"

namespace sluice::detail::inline SLUICE_LIB {
namespace {

void sync_and_throw(stream_t stream, fault_log& faults) {
  refuse_capture("sync", stream);
  platform::sync(stream);
  faults.throw_first();
}

/// Counts from 1. A std::thread::id could be that of a thread that has ended.
std::uint64_t thread_number() {
  static std::atomic<std::uint64_t> threads = 0;
  thread_local const std::uint64_t number = ++threads;
  return number;
}

}  // namespace

void require_current_device(const char* op, const char* owner, int its_device, int current) {
  if (its_device == current) return;
  throw sluice_error(std::string(op) + ": the " + owner + " belongs to device " +
                     std::to_string(its_device) + ", but the current device is " +
                     std::to_string(current));
}

void refuse_capture(const char* op, stream_t stream) {
  refuse_recording(op);
  if (!platform::is_capturing(stream)) return;
  throw sluice_error(std::string(op) +
                     ": a stream cannot be waited for while a graph is captured from it");
}

context_state::context_state(any_allocator user_allocator, std::optional<stream_t> borrowed)
    : allocator(std::move(user_allocator)),
      device(device_state::current()),
      faults(std::make_shared<fault_log>(device)),
      grid_state(std::make_unique<device_cell>(grid_state_bytes)),
      owns_stream(!borrowed) {
  device.zero_now(grid_state->data(), grid_state_bytes);
  stream = borrowed ? *borrowed : platform::create_stream(true);
  const int current = device.device();
  if (const int other = borrowed ? platform::stream_device(stream) : current; other != current) {
    throw sluice_error("context: the stream belongs to device " + std::to_string(other) +
                       ", but the current device is " + std::to_string(current));
  }
  faults->serve(stream);
}

context_state::~context_state() {
  const bool has_own_stream = owns_stream && device.is_alive();
  if (has_own_stream) platform::drain(stream);  // a borrowed one may be gone already
  grid_state.reset();
  faults->retire();
  const auto release_idle = [&](const block& idle) {
    if (allocator.allocate) {
      release(idle);
    } else {
      device.pool_release_idle(idle.data);
    }
  };
  release_idle(storage);
  for (const block& idle : captured) release_idle(idle);
  if (has_own_stream) platform::destroy_stream(stream);
}

void context_state::take_over() {
  if (stream != platform::default_stream_handle(default_stream::per_thread)) return;
  // No handle names another thread's default stream, so only a wait for the device covers it.
  if (last_thread != 0 && last_thread != thread_number()) platform::release(platform::allocate(1));
  last_thread = thread_number();
}

void* context_state::allocate(std::size_t bytes) const {
  // A recorded stream would make the allocation part of every run.
  auto* const ordered_on = is_recorded() ? device.own_stream() : stream;
  const capture_guard relaxed;
  void* data = allocator.allocate ? allocator.allocate(bytes, ordered_on)
                                  : device.pool_allocate(bytes, ordered_on);
  if (data == nullptr) {
    throw cuda_error("context: the allocator gave no memory for " + std::to_string(bytes) +
                     " bytes of scratch");
  }
  if (is_recorded()) platform::drain(ordered_on);
  return data;
}

void context_state::release(const block& done) const noexcept {
  if (done.data == nullptr) return;
  if (!allocator.allocate) {
    device.pool_release(done.data, stream);
    return;
  }
  const capture_guard relaxed;
  try {
    allocator.deallocate(done.data, done.bytes, stream);
  } catch (...) {  // NOLINT(bugprone-empty-catch): destructors come through here
  }
}

void context_state::grow(std::size_t bytes) {
  if (storage_captured || is_recorded()) {
    captured.push_back(storage);
  } else {
    release(storage);
  }
  storage = {};
  storage_captured = false;
  storage = {allocate(bytes), bytes};
}

int current_device() { return platform::current_device(); }

void treat_inputs_as_long(context_state& ctx) { ctx.treats_inputs_as_long = true; }

stream_t explicit_stream(stream_t stream, default_stream mode) {
  return stream != nullptr ? stream : platform::default_stream_handle(mode);
}

context_state& live_context(context_state* state) {
  if (state == nullptr) throw sluice_error("context: it was moved from, and has no stream");
  return *state;
}

void sync_thread(stream_t stream) { sync_and_throw(stream, *thread_log(device_state::current())); }

}  // namespace sluice::detail::inline SLUICE_LIB

namespace sluice::inline SLUICE_LIB {

context::context() : context(detail::any_allocator{}) {}

context::context(detail::any_allocator allocator)
    : state_(std::make_shared<detail::context_state>(std::move(allocator), std::nullopt)) {}

context::context(detail::any_allocator allocator, stream_t stream)
    : state_(std::make_shared<detail::context_state>(std::move(allocator), stream)) {}

context::context(context&& other) noexcept = default;
context& context::operator=(context&& other) noexcept = default;
context::~context() = default;

stream_t context::stream() const { return detail::live_context(state_.get()).stream; }

void context::set_lowering(lowering route) { detail::live_context(state_.get()).route = route; }

void context::sync() {
  detail::context_state& state = detail::live_context(state_.get());
  state.device.require_alive();
  state.take_over();
  detail::sync_and_throw(state.stream, *state.faults);
}

}  // namespace sluice::inline SLUICE_LIB
