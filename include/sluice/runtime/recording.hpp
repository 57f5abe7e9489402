// Work that is recorded once and replayed: a CUDA graph, or functions on the host back end.
#pragma once

#include <functional>
#include <memory>
#include <sluice/base/extent.hpp>
#include <sluice/runtime/context.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct while_loop;  // in algorithms/loop.hpp, since it launches kernels

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::detail::inline SLUICE_LIB {

struct recording_state;

struct recording_deleter {
  void operator()(recording_state* state) const noexcept;
};

/// One call of `run` or `run_while`.
class replay {
 public:
  /// Throws unless the recording can run here and now, `rounds` times.
  replay(recording_state* state, const char* op, index_t rounds);

  [[nodiscard]] stream_t stream() const;

  /// Queues one round.
  void run_once() const;

  /// Not 0 while the context has a fault that no wait has thrown. In device memory.
  [[nodiscard]] const int* fault_flag() const;

  /// Builds, the first time, a graph that repeats the recording. After each round it launches one
  /// thread of `decide(conditional handle, state, fault_flag())`. Gives `state`, of `bytes`.
  [[nodiscard]] void* prepare_loop(const void* decide, std::size_t bytes,
                                   std::size_t alignment) const;
  void run_loop(const void* decide) const;

  /// Lets `size()` and `get()` of what the recording writes wait for the queued rounds.
  void finish() const;

 private:
  recording_state* state_;
};

}  // namespace sluice::detail::inline SLUICE_LIB

namespace sluice::inline SLUICE_LIB {

/// What `context::record` gives. Destroying it lets queued runs finish.
class recording {
 public:
  /// Queues the work `times` times on the context's stream.
  void run(index_t times = 1);

  /// Runs the work once, and again as long as `condition` holds, at most `most` times in all. That
  /// is a scalar (not zero), a buffer (not empty) or an expression of scalars. The device decides,
  /// so this does not wait. A fault ends the loop.
  template <class Condition, class Loop = detail::while_loop>
  void run_while(Condition&& condition, index_t most = detail::unbounded) {
    Loop::run(state_.get(), std::forward<Condition>(condition), most);
  }

 private:
  friend context;

  recording(const std::shared_ptr<detail::context_state>& ctx, const std::function<void()>& body);

  std::unique_ptr<detail::recording_state, detail::recording_deleter> state_;
};

template <std::invocable Body>
recording context::record(Body&& body) {
  return {state_, [&] { (void)std::forward<Body>(body)(); }};
}

}  // namespace sluice::inline SLUICE_LIB
