// A stable radix sort. Unlike cub::DeviceRadixSort it takes its length from the device, finds the
// digits that it can skip, and puts every NaN last.
#pragma once

#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/sort/radix_count.cuh>
#include <sluice/backend/cuda/sort/radix_sweep.cuh>
#include <sluice/functional/key_traits.hpp>

namespace sluice::detail::inline SLUICE_ABI {
namespace gpu {

/// Chooses the sweep's tiles and grid, and gets its scratch.
template <class Order, class Payload>
void plan_sweep(execution& exec, radix_job<Order, Payload>& job) {
  using job_type = radix_job<Order, Payload>;
  using bits = typename Order::bits;
  constexpr int group_items = job_type::row_group * radix_tuning::threads;
  const index_t n = job.length.bound;
  const auto groups = static_cast<int>((most_shared_bytes() - sizeof(radix_sweep_storage)) /
                                       (group_items * job_type::item_bytes));
  job.most_rows = std::min(groups * job_type::row_group, job_type::rows_in_registers());
  // With few blocks, a short input has long tiles, and several for each block.
  const int blocks = exec.treats_inputs_as_long() ? 2 : exec.multiprocessors();
  job.blocks = static_cast<int>(max_index(1, min_index(blocks, cuda::ceil_div(n, group_items))));

  job.spare = {exec.temporary<bits>(n), exec.temporary<Payload>(job_type::has_payload ? n : 0)};
  job.tile_states = exec.temporary<counter>(job.waves(n) * job.blocks * radix_digits);
  job.counters = exec.temporary<radix_counters<bits>>(1);
  exec.zero_bytes(job.counters, sizeof(radix_counters<bits>));
}

template <class Order, class Payload>
void radix_sort(execution& exec, radix_job<Order, Payload> job) {
  using job_type = radix_job<Order, Payload>;
  using tuning = radix_tuning;
  exec.note_call("radix sort kernels");
  constexpr index_t longest_short =
      min_index(tuning::longest_short_input, tuning::count_bytes / sizeof(typename Order::bits));
  job.longest_short_input = exec.treats_inputs_as_long() ? 0 : longest_short;
  // Preloading takes both kernels, for any length.
  const bool sweeps = job.length.bound > job.longest_short_input || exec.preloading();
  if (sweeps) gpu::plan_sweep(exec, job);

  const index_t blocks = min_index(cuda::ceil_div(job.length.bound, tuning::warps),
                                   index_t{tuning::count_blocks} * exec.multiprocessors());
  gpu::launch(exec, radix_count_kernel<job_type>, max_index(blocks, 1), tuning::threads, job);
  if (!sweeps) return;
  gpu::launch_with_shared(exec, radix_sweep_kernel<Order, Payload>, job.blocks, tuning::threads,
                          job.most_rows * tuning::threads * job_type::item_bytes, job);
}

}  // namespace gpu

template <gpu_execution Exec, class Order, class Key, class Payload>
void radix_sort(Exec& exec, Order /*order*/, const extent& length, const Key* keys,
                Key* sorted_keys, const Payload* payload, Payload* sorted_payload) {
  using bits = typename Order::bits;
  // All integers of one width share the kernels, in either direction.
  using order = std::conditional_t<floating<Key>, Order, radix_order<bits, direction::ascending>>;
  using words = std::conditional_t<std::is_same_v<Payload, no_payload>, no_payload,
                                   gpu::payload_words<sizeof(Payload), alignof(Payload)>>;
  gpu::radix_job<order, words> job{};
  job.length = length;
  job.flips = floating<Key> ? bits{0} : Order::of_raw(0);
  job.keys = reinterpret_cast<const bits*>(keys);
  job.payload = reinterpret_cast<const words*>(payload);
  job.sorted = {reinterpret_cast<bits*>(sorted_keys), reinterpret_cast<words*>(sorted_payload)};
  gpu::radix_sort(exec, job);
}

}  // namespace sluice::detail::inline SLUICE_ABI
