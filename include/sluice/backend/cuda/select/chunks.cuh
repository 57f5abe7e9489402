// A stored filter that may stop when its sink is full: launches over ever longer chunks, each of
// which does nothing if those before it filled the sink.
#pragma once

#include <sluice/backend/cuda/common/single_pass_scan.cuh>
#include <sluice/flow/sink.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

struct chunk_tuning {
  /// A launch costs about as much as reading the first chunk.
  static constexpr index_t first_end = index_t{1} << 20;
  static constexpr index_t first_end_in_tests = index_t{1} << 10;
  static constexpr index_t growth = 16;
  static constexpr int most_chunks = 4;
};

/// `Agent` is made of the items and a sink.
template <tile_agent Agent, any_flow Flow, writer Writer>
void select_in_chunks(execution& exec, const Flow& in, sink<Writer> to) {
  position_chunk chunk;
  if (to.limits.may_stop_when_full) {
    auto* const counts = exec.temporary<index_t>(chunk_tuning::most_chunks - 1);
    index_t end =
        exec.treats_inputs_as_long() ? chunk_tuning::first_end_in_tests : chunk_tuning::first_end;
    for (int i = 0; i < chunk_tuning::most_chunks - 1 && 2 * end <= in.length.bound;
         ++i, end *= chunk_tuning::growth) {
      if (end < to.limits.capacity && to.limits.enough == nullptr) continue;
      index_t* const count = exec.planning() ? counts : counts + i;
      sink<Writer> part{to.out, room_for(to.limits.capacity, {}, length_ref(count))};
      part.limits.start = to.limits.start;
      chunk.end = end;
      gpu::launch_single_pass(exec, Agent{in.items, part}, in.length, in.unordered, chunk);
      chunk = {end, unbounded, count, {to.limits.capacity, to.limits.enough}};
      to.limits.start = count;
    }
  }
  gpu::launch_single_pass(exec, Agent{in.items, to}, in.length, in.unordered, chunk);
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
