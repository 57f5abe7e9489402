#include <sluice/base/errors.hpp>
#include <sluice/runtime/recording.hpp>
#include <string>
#include <tuple>

#include "recording_state.hpp"

namespace sluice::detail::inline SLUICE_LIB {
namespace {

thread_local recording_state* recording_of_thread = nullptr;

/// What `record` and the runs ask of the context.
void claim_stream(context_state& ctx, const char* op) {
  if (recording_of_thread != nullptr) {
    throw sluice_error(std::string(op) + ": this cannot be called inside record");
  }
  platform::forget_last_error();
  require_current_device(op, "context", ctx.device.device(), platform::current_device());
  if (&ctx.device != &device_state::current()) ctx.device.require_alive();
  if (platform::is_capturing(ctx.stream)) {
    throw sluice_error(std::string(op) + ": a graph is being captured from the context's stream");
  }
  ctx.take_over();
}

void capture(recording_state& into, const std::function<void()>& body) {
  auto* const stream = into.ctx->stream;
  platform::begin_capture(stream);
  recording_of_thread = &into;
  try {
    body();
    into.require_buffers("record");
    if (into.swapped_a_buffer) {
      throw sluice_error(
          "record: a swap of buffers is not recorded; copy one into the other, or record two "
          "rounds");
    }
  } catch (...) {
    recording_of_thread = nullptr;
    platform::abandon_capture(stream);
    throw;
  }
  recording_of_thread = nullptr;
  into.work = platform::end_capture(stream);
  into.launchable = platform::instantiate(into.work, stream);
}

}  // namespace

recording_state* active_recording() { return recording_of_thread; }

void refuse_recording(const char* op) {
  if (recording_of_thread == nullptr) return;
  throw sluice_error(std::string(op) +
                     ": this waits, which cannot be recorded; call it before or after record");
}

void note_swap(buffer_state* swapped) noexcept {
  if (recording_of_thread == nullptr || swapped == nullptr) return;
  if (recording_of_thread->buffers.contains(&swapped->length())) {
    recording_of_thread->swapped_a_buffer = true;
  }
}

void recording_state::note_use(const device_cell& cell) {
  if (auto shared = cell.weak_from_this().lock()) {
    scalars.insert(std::move(shared));
  } else {
    buffers.try_emplace(&cell, cell.lifetime());
  }
}

void recording_state::require_buffers(const char* op) const {
  for (const auto& [length, lifetime] : buffers) {
    if (!lifetime.expired()) continue;
    throw sluice_error(
        std::string(op) +
        ": a buffer that the recording names was destroyed or reassigned; declare it "
        "before record, and keep it for as long as the recording runs");
  }
}

bool context_state::is_recorded() const {
  return recording_of_thread != nullptr && recording_of_thread->ctx.get() == this;
}

void recording_deleter::operator()(recording_state* state) const noexcept {
  if (!state->ctx->device.is_alive()) {  // the graphs went with it
    std::ignore = state->work.release();
    std::ignore = state->launchable.release();
    for (auto& [decide, loop] : state->loops) std::ignore = loop.launchable.release();
  }
  delete state;
}

replay::replay(recording_state* state, const char* op, index_t rounds) : state_(state) {
  if (state == nullptr) throw sluice_error(std::string(op) + ": the recording was moved from");
  claim_stream(*state->ctx, op);
  state->require_buffers(op);
  if (rounds < 0) raise({error_kind::size, op, "the number of rounds, {}, is negative"}, rounds);
}

stream_t replay::stream() const { return state_->ctx->stream; }

void replay::run_once() const {
  for (const auto& launch : state_->pipelines) launch();
  platform::launch(state_->launchable, stream());
}

const int* replay::fault_flag() const { return state_->ctx->faults->claimed(); }

void* replay::prepare_loop(const void* decide, std::size_t bytes, std::size_t alignment) const {
  auto found = state_->loops.find(decide);
  if (found == state_->loops.end()) {
    auto cell = std::make_unique<device_cell>(bytes, alignment);
    const auto loop = platform::make_loop(state_->work, decide, cell->data(), fault_flag());
    recording_state::loop made{std::move(cell), platform::instantiate(loop, stream())};
    found = state_->loops.emplace(decide, std::move(made)).first;
  }
  return found->second.state->data();
}

void replay::run_loop(const void* decide) const {
  const recording_state::loop& loop = state_->loops.at(decide);
  platform::launch(loop.launchable, stream());
  loop.state->written_on(stream(), 0);
}

void replay::finish() const {
  for (device_cell* cell : state_->written_cells) {
    cell->written_under(state_->ctx->faults, false);
    cell->written_on(stream(), 0);
  }
}

}  // namespace sluice::detail::inline SLUICE_LIB

namespace sluice::inline SLUICE_LIB {

recording::recording(const std::shared_ptr<detail::context_state>& ctx,
                     const std::function<void()>& body) {
  detail::claim_stream(detail::live_context(ctx.get()), "record");
  state_.reset(new detail::recording_state);
  state_->ctx = ctx;
  detail::capture(*state_, body);
}

void recording::run(index_t times) {
  const detail::replay rounds(state_.get(), "run", times);
  if (times == 0) return;
  for (index_t round = 0; round < times; ++round) rounds.run_once();
  rounds.finish();
}

}  // namespace sluice::inline SLUICE_LIB
