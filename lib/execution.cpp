// An execution's passes, memory and synchronization.
#include <algorithm>
#include <cstring>
#include <new>
#include <sluice/runtime/execution.hpp>
#include <string>

#include "alignment.hpp"
#include "context_state.hpp"
#include "fault_log.hpp"
#include "platform.hpp"
#include "recording_state.hpp"
#include "trace.hpp"

namespace sluice::detail::inline SLUICE_LIB {
namespace {

using platform::alignment;

// What the plan gets for scratch. Not null, which means "none" to extents and to CUB.
alignas(alignment) std::byte planned_storage;

}  // namespace

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the byte arrays are raw storage
execution::execution(const placement& where, memory_space memory, bool synchronizes,
                     bool reads_scalars)
    : ctx_(where.ctx),
      stream_(where.stream),
      on_host_(memory == memory_space::host),
      synchronizes_(synchronizes),
      reads_scalars_(reads_scalars),
      relaxed_(synchronizes && !on_host_ ? ignored_captures::all : ignored_captures::none) {
  if (active_recording() != nullptr && !is_recorded()) {
    throw sluice_error(
        "record: every pipeline in the body must be on(ctx) of the context that records");
  }
  if (on_host_) {
    claimed_ = &own_claimed_;
    record_ = &own_record_;
    pinned_result_ = own_result_.data();
    return;
  }
  platform::forget_last_error();
  const int current = platform::current_device();
  if (ctx_ != nullptr) {
    require_current_device("on", "context", ctx_->device.device(), current);
    device_ = &ctx_->device;
    if (device_ != &device_state::current()) device_->require_alive();
    ctx_->take_over();
    stream_ = ctx_->stream;
    prefers_cub_ = ctx_->route == lowering::cub;
    treats_inputs_as_long_ = ctx_->treats_inputs_as_long;
    log_ = &ctx_->faults;
  } else {
    require_current_device("on", "stream", platform::stream_device(stream_), current);
    device_ = &device_state::current();
    log_ = &thread_log(*device_);
  }
  claimed_ = (*log_)->claimed();
  record_ = (*log_)->record();
  pinned_result_ = (*log_)->pinned_result();
}

execution::~execution() {
  if (pass_ == pass::preload) platform::end_preload(stream_);
  give_back_after(0);
  if (workspace_ != nullptr) {
    if (!is_finished_) platform::drain(stream_);
    device_->give_back(workspace_);
  }
  if (is_live()) trace::pop();
}

void execution::give_back_after(std::size_t blocks) noexcept {
  for (; borrowed_.size() > blocks; borrowed_.pop_back()) {
    const block& done = borrowed_.back();
    if (on_host_) {
      ::operator delete(done.data);
    } else if (ctx_ != nullptr) {
      ctx_->release({done.data, done.bytes});
    } else {
      device_->pool_release(done.data, stream_);
    }
  }
}

bool execution::is_recorded() const { return ctx_ != nullptr && ctx_->is_recorded(); }

void execution::record(std::function<void()> launch) {
  leave_plan(pass::plan);
  active_recording()->pipelines.push_back(std::move(launch));
}

void execution::begin_launch(const char* terminal) {
  if (synchronizes_ && is_recorded()) {
    throw sluice_error(std::string(terminal) +
                       ": this terminal waits, which cannot be recorded; use into(...) instead");
  }
  capturing_ = !on_host_ && platform::is_capturing(stream_);
  if (capturing_ && synchronizes_) {
    throw sluice_error(std::string(terminal) +
                       ": this terminal waits, which a stream cannot do while a graph is captured "
                       "from it; use into(...) instead");
  }
  leave_plan(pass::live);
  if (capturing_) (*log_)->note_captured();
  trace::push(terminal);
}

void execution::preload_kernels() {
  capturing_ = platform::is_capturing(stream_);
  leave_plan(pass::plan);
#if !defined(SLUICE_BACKEND_HOST)  // which has no kernels to load, and just plans again
  stream_ = platform::begin_preload();
  pass_ = pass::preload;
#endif
}

void execution::leave_plan(pass next) {
  // A user's allocator promises no alignment, so every block has room to be aligned in.
  std::size_t bytes = peak_demand_ == 0 ? 0 : peak_demand_ + alignment;
  void* memory = nullptr;
  if (ctx_ == nullptr) {
    if (bytes != 0 && bytes <= device_state::workspace_scratch_bytes && has_workspace()) {
      memory = workspace() + grid_state_bytes;
    } else if (bytes != 0) {
      memory = borrow(bytes);
    }
  } else {
    if (synchronizes_) bytes = std::max(bytes, std::exchange(ctx_->midway_demand, 0));
    if (bytes > ctx_->storage.bytes) {
      if (capturing_ && !is_recorded()) {
        throw sluice_error("context: the pipeline needs " + std::to_string(bytes) +
                           " bytes of scratch and there are " +
                           std::to_string(ctx_->storage.bytes) +
                           ", which cannot grow while a graph is captured; call reserve first");
      }
      ctx_->grow(bytes);
    }
    if (capturing_ && bytes != 0) ctx_->storage_captured = true;
    memory = ctx_->storage.data;
    bytes = ctx_->storage.bytes;
  }
  if (memory != nullptr) {
    arena_ = align_up(memory, alignment);
    arena_bytes_ = bytes - alignment;
  }
  demand_ = 0;
  peak_demand_ = 0;
  writes_.clear();
  written_cells_.clear();
  deferred_writes_.clear();
  pass_ = next;
}

void execution::finish() {
  if (!is_live()) return;
  if (ctx_ != nullptr && peak_demand_ > arena_bytes_)
    ctx_->midway_demand = peak_demand_ + alignment;
  for (const auto& [cell, value] : deferred_writes_) copy_bytes(cell->data(), value, cell->bytes());
  for (device_cell* cell : written_cells_) {
    if (is_recorded()) active_recording()->written_cells.insert(cell);
    cell->written_under(*log_, capturing_);
    if (!capturing_) cell->written_on(stream_, promised_serial_);
  }
  if (synchronizes_) wait();
  is_finished_ = true;
}

std::byte* execution::workspace() {
  if (workspace_ == nullptr) workspace_ = device_->take_workspace();
  return workspace_;
}

void* execution::borrow(std::size_t bytes) {
  borrowed_.reserve(borrowed_.size() + 1);
  void* data = nullptr;
  if (on_host_) {
    data = ::operator new(bytes);
  } else {
    data = ctx_ != nullptr ? ctx_->allocate(bytes) : device_->pool_allocate(bytes, stream_);
  }
  borrowed_.push_back({data, bytes});
  return data;
}

void* execution::temporary_bytes(index_t items, std::size_t item_bytes,
                                 std::size_t item_alignment) {
  const auto wanted = static_cast<std::size_t>(
      checked_product("scratch", max_index(items, 1), static_cast<index_t>(item_bytes)));
  const std::size_t aligned_to = std::max(alignment, item_alignment);
  const std::size_t bytes = round_up(wanted, alignment) + (aligned_to - alignment);
  const std::size_t offset = demand_;
  demand_ = static_cast<std::size_t>(
      checked_sum("scratch", static_cast<index_t>(offset), static_cast<index_t>(bytes)));
  peak_demand_ = std::max(peak_demand_, demand_);

  if (planning()) return &planned_storage;
  if (demand_ <= arena_bytes_) return align_up(arena_ + offset, aligned_to);
  // Only a pipeline that has read a length midway needs more than it planned.
  return align_up(borrow(bytes + alignment), aligned_to);
}

void* execution::grid_state(std::size_t bytes) {
  if (ctx_ != nullptr) return ctx_->grid_state->data();
  if (has_workspace()) return planning() ? &planned_storage : workspace();
  auto* fresh = temporary<std::byte>(static_cast<index_t>(bytes));
  zero_bytes(fresh, bytes);
  return fresh;
}

void execution::copy_bytes(void* to, const void* from, std::size_t bytes) {
  if (planning() || bytes == 0) return;
  if (on_host_) {
    std::memcpy(to, from, bytes);
  } else {
    platform::copy(to, from, bytes, stream_);
  }
}

void execution::zero_bytes(void* to, std::size_t bytes) {
  if (planning() || bytes == 0) return;
  if (on_host_) {
    std::memset(to, 0, bytes);
  } else {
    platform::zero(to, bytes, stream_);
  }
}

void execution::wait() {
  if (!is_live()) return;
  if (!on_host_) {
    platform::sync(stream_);
    (*log_)->throw_first();
  } else if (own_record_.ready != 0) {
    raise(own_record_.what, own_record_.first, own_record_.second);
  }
}

finish_signal execution::promise_signal() {
  // A graph would freeze the serial number, and deferred writes follow the last launch.
  if (!is_live() || synchronizes_ || capturing_ || !deferred_writes_.empty() ||
      !device_->shares_managed_memory()) {
    return {};
  }
  const finish_signal signal = (*log_)->signals().next();
  promised_serial_ = signal.serial;
  return signal;
}

index_t execution::read_length(const extent& length) {
  if (length.device_value == nullptr) return length.bound;
  if (!is_live()) return assumed_length(length.bound);
  if (on_host_) return *length.device_value;
  copy_bytes(pinned_result_, length.device_value, sizeof(index_t));
  wait();
  index_t value = 0;
  std::memcpy(&value, pinned_result_, sizeof(value));
  return value;
}

int execution::multiprocessors() const { return device_->multiprocessors(); }

void execution::check(int status, const char* call) { platform::check(status, call); }

void execution::will_read(const device_cell& cell, const char* op) const {
  if (is_recorded()) active_recording()->note_use(cell);
  if (&cell.owner() == device_) return;
  require_current_device(op, "buffer or scalar", cell.owner().device(), device_->device());
  cell.require_alive();
}

}  // namespace sluice::detail::inline SLUICE_LIB
