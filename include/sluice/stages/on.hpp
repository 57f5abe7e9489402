#pragma once

#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct host_tag {};

template <memory_space Space>
struct on_stage : elementwise_stage {
  static constexpr const char* name = "on";
  static constexpr part_traits traits{.memory = Space, .takes_groups = true, .placements = 1};

  placement where;
  std::shared_ptr<context_state> kept{};  // where.ctx

  template <any_execution Exec, any_flow Flow>
  Flow apply(Exec& /*exec*/, const Flow& in) const {
    return in;
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// The CPU, for `on(host)`.
inline constexpr detail::host_tag host{};

/// Runs the whole pipeline on `stream`, with scratch from a pool.
[[nodiscard]] inline auto on(stream_t stream) {
  return detail::make_closure(
      detail::on_stage<detail::memory_space::device>{{}, {.stream = stream}});
}

/// The same for a `cuda::stream_ref`.
template <detail::stream_wrapper Stream>
[[nodiscard]] auto on(const Stream& stream) {
  return sluice::on(detail::stream_of(stream));
}

/// Runs the whole pipeline on the stream of `ctx`, with its scratch.
[[nodiscard]] inline auto on(context& ctx) {
  return detail::make_closure(detail::on_stage<detail::memory_space::device>{
      {}, {.ctx = &detail::live_context(detail::access::state(ctx))}, detail::access::handle(ctx)});
}

/// Runs the whole pipeline on the CPU's threads.
[[nodiscard]] inline auto on(detail::host_tag /*host*/) {
  return detail::make_closure(detail::on_stage<detail::memory_space::host>{});
}

}  // namespace sluice::inline SLUICE_ABI
