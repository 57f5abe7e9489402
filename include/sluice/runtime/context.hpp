// A stream, reusable scratch and a fault record.
#pragma once

#include <memory>
#include <sluice/base/config.hpp>
#include <sluice/runtime/allocator.hpp>

namespace sluice {

/// Which calls a context's pipelines become.
enum class lowering : std::uint8_t {
  automatic,  ///< The fastest known route.
  cub,        ///< CUB's device-wide algorithms, wherever they can keep the rules.
};

namespace detail::inline SLUICE_LIB {

struct context_state;

/// The library's door to the insides of its public types.
struct access {
  template <class Owner>
  static auto* state(const Owner& owner) {
    return owner.state_.get();
  }

  /// The owner's own pointer, to share or to set.
  template <class Owner>
  static auto& handle(Owner& owner) {
    return owner.state_;
  }

  template <class Owner, class State>
  static Owner adopt(std::unique_ptr<State> state) {
    return Owner(std::move(state));
  }
};

/// A `cuda::stream_ref` or an `rmm::cuda_stream`, which does not convert to the stream by itself.
template <class S>
concept stream_wrapper = (requires(const S& s) {
  { s.get() } -> std::same_as<stream_t>;
} || requires(const S& s) {
  { s.value() } -> std::same_as<stream_t>;
}) && !std::is_convertible_v<const S&, stream_t>;

template <stream_wrapper S>
stream_t stream_of(const S& wrapper) {
  if constexpr (requires { wrapper.get(); }) {
    return wrapper.get();
  } else {
    return wrapper.value();
  }
}

int current_device();

/// For tests: short inputs take the kernels of long ones.
void treat_inputs_as_long(context_state& ctx);

/// Replaces the null stream by the one that it means in the caller's translation unit.
stream_t explicit_stream(stream_t stream, default_stream mode);

/// Throws if the context was moved from.
context_state& live_context(context_state* state);

void sync_thread(stream_t stream);

}  // namespace detail::inline SLUICE_LIB

inline namespace SLUICE_LIB {

class recording;

/// Where pipelines run, and the memory that they reuse. One device, one thread at a time.
class context {
 public:
  /// Owns a blocking stream.
  context();

  /// Borrows `stream`.
  explicit context(stream_t stream,
                   detail::default_stream mode = detail::default_stream::SLUICE_DETAIL_STREAM_MODE)
      : context(detail::any_allocator{}, detail::explicit_stream(stream, mode)) {}

  /// Owns a blocking stream, and takes its scratch from `allocator`, which has
  /// `void* allocate(bytes, stream)` and `deallocate(pointer, bytes, stream)`.
  template <detail::stream_allocator Allocator>
  explicit context(Allocator allocator) : context(detail::erase_allocator(std::move(allocator))) {}

  /// Borrows `stream`, and takes its scratch from `allocator`.
  template <detail::stream_allocator Allocator>
  context(stream_t stream, Allocator allocator,
          detail::default_stream mode = detail::default_stream::SLUICE_DETAIL_STREAM_MODE)
      : context(detail::erase_allocator(std::move(allocator)),
                detail::explicit_stream(stream, mode)) {}

  /// The same two, for a stream-ordered memory resource of CCCL or RMM. An lvalue is borrowed.
  template <detail::memory_resource Resource>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a context is no resource
  explicit context(Resource&& resource)
      : context(detail::as_allocator(std::forward<Resource>(resource))) {}

  template <detail::memory_resource Resource>
  context(stream_t stream, Resource&& resource,
          detail::default_stream mode = detail::default_stream::SLUICE_DETAIL_STREAM_MODE)
      : context(stream, detail::as_allocator(std::forward<Resource>(resource)), mode) {}

  /// Those that borrow a stream, for a `cuda::stream_ref`.
  template <detail::stream_wrapper Stream>
  explicit context(const Stream& stream,
                   detail::default_stream mode = detail::default_stream::SLUICE_DETAIL_STREAM_MODE)
      : context(detail::stream_of(stream), mode) {}

  template <detail::stream_wrapper Stream, class Memory>
    requires detail::memory_resource<Memory> ||
             detail::stream_allocator<std::remove_cvref_t<Memory>>
  context(const Stream& stream, Memory&& memory,
          detail::default_stream mode = detail::default_stream::SLUICE_DETAIL_STREAM_MODE)
      : context(detail::stream_of(stream), std::forward<Memory>(memory), mode) {}

  context(context&& other) noexcept;
  context& operator=(context&& other) noexcept;
  context(const context&) = delete;
  context& operator=(const context&) = delete;
  ~context();

  [[nodiscard]] stream_t stream() const;

  void set_lowering(lowering route);

  /// Waits for the stream, and throws the first fault since the last wait.
  void sync();

  /// Sizes the scratch and loads the kernels for `pipeline | terminal`. Runs nothing.
  template <class Pipeline, class Terminal>
  void reserve(Pipeline&& pipeline, const Terminal& terminal) {
    terminal.reserve(std::forward<Pipeline>(pipeline), detail::live_context(state_.get()));
  }

  /// Calls `body()` once, runs nothing, and gives a recording of its pipelines, which must all be
  /// on this context, and of its own launches on `stream()`.
  template <std::invocable Body>
  [[nodiscard]] recording record(Body&& body);

 private:
  friend detail::access;

  explicit context(detail::any_allocator allocator);
  context(detail::any_allocator allocator, stream_t stream);

  std::shared_ptr<detail::context_state> state_;  // shared with the pipelines that are on it
};

}  // namespace SLUICE_LIB

inline namespace SLUICE_ABI {

/// Waits for `stream`, and throws the first fault of this thread's pipelines without a context.
inline void sync(stream_t stream) {
  detail::sync_thread(
      detail::explicit_stream(stream, detail::default_stream::SLUICE_DETAIL_STREAM_MODE));
}

template <detail::stream_wrapper Stream>
void sync(const Stream& stream) {
  sluice::sync(detail::stream_of(stream));
}

}  // namespace SLUICE_ABI
}  // namespace sluice
