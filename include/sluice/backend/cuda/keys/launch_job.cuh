// The host's side of a `key_job`.
#pragma once

#include <algorithm>
#include <bit>
#include <cuda/cmath>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/keys/job.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

template <class Record>
key_job<Record> make_key_job(const execution& exec, const extent& length, index_t limit,
                             std::uint64_t seed) {
  using tuning = key_tuning;
  const bool is_test = exec.treats_inputs_as_long();
  key_job<Record> job{};
  job.length = length;
  job.limit = limit;
  job.seed = seed;
  job.shared_bytes = static_cast<int>(gpu::most_shared_bytes()) - tuning::static_bytes;
  job.table_bytes = is_test ? tuning::table_bytes_in_tests : job.shared_bytes;
  job.spill_slots = is_test ? tuning::spill_slots_in_tests : tuning::spill_slots;
  return job;
}

/// Takes the longest tiles that leave an eighth of the shared memory for the heavy hitters. Says
/// whether there are any.
template <class Record>
bool choose_tiles(const execution& exec, key_job<Record>& job) {
  constexpr int row_bits = std::countr_zero(unsigned{key_tuning::threads});
  const int most_rows = exec.treats_inputs_as_long() ? 2 : key_job<Record>::most_tile_rows;
  for (int rows = std::min(most_rows, key_job<Record>::most_tile_rows); rows > 1; rows /= 2) {
    job.staged.tile_bits = row_bits + std::countr_zero(static_cast<unsigned>(rows));
    job.staged.bin_bits = std::max(job.staged.tile_bits - 1, row_bits + 1);
    const int spare = job.shared_bytes - job.staged.shared_bytes();
    if (spare < job.shared_bytes / 8) continue;
    job.heavy_slots =
        std::min(finding_table<Record>::slots_in(spare), +key_tuning::most_heavy_slots);
    return true;
  }
  return false;
}

template <class Record>
void allocate_partitions(execution& exec, key_job<Record>& job) {
  const index_t tiles = job.staged.tiles(job.length.bound);
  const index_t words = cuda::ceil_div(job.length.bound, warp_threads);
  job.heavy = exec.temporary<typename Record::key_type>(job.heavy_slots);
  job.census = {exec.temporary<std::uint8_t>(key_census::cells)};
  job.mask = {exec.temporary<unsigned>(words), exec.temporary<unsigned>(words)};
  job.staged.records = exec.temporary<Record>(tiles * job.staged.tile_items());
  job.staged.places = exec.temporary<std::uint16_t>(tiles * job.staged.tile_items());
  job.staged.ends = exec.temporary<std::uint16_t>(tiles * job.staged.bins());
}

template <class... Args>
void launch_key_blocks(execution& exec, int shared_bytes, void (*kernel)(Args...),
                       const std::type_identity_t<Args>&... args) {
  const int blocks =
      exec.treats_inputs_as_long() ? key_tuning::blocks_in_tests : exec.multiprocessors();
  // The sample takes one block, and leaves work for another.
  gpu::launch_with_shared(exec, kernel, std::max(blocks, 2), key_tuning::threads, shared_bytes,
                          args...);
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
