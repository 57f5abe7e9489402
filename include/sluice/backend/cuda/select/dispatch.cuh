// Chooses among the stream compaction kernels. docs/speed.md has the measurements.
#pragma once

#include <sluice/backend/common/bitmask.hpp>
#include <sluice/backend/cuda/select/chunks.cuh>
#include <sluice/backend/cuda/select/cub.cuh>
#include <sluice/backend/cuda/select/single_pass.cuh>
#include <sluice/backend/cuda/select/small.cuh>
#include <sluice/backend/cuda/select/two_pass.cuh>

namespace sluice::detail::inline SLUICE_ABI {

namespace gpu {

/// Origins cost nothing to work out again, and small items need the vector loads of flagging. Items
/// that have grown would make the tiles short.
template <class Items>
concept worth_holding =
    Items::steps_type::replay_reads_value && !reads_wide<Items> &&
    sizeof(typename Items::value_type) <= select_tuning::largest_held_item &&
    sizeof(typename Items::value_type) <= 2 * sizeof(read_t<typename Items::reader_type>);

/// A reader that searches would do so afresh for each item.
template <class Items>
concept fits_registers =
    sizeof(typename Items::value_type) <= select_tuning::largest_held_item &&
    sizeof(read_t<typename Items::reader_type>) <= select_tuning::largest_held_item &&
    !reads_children<typename Items::reader_type>;

}  // namespace gpu

template <gpu_execution Exec, filtered_flow Flow, writer Writer>
void store_items(Exec& exec, const Flow& in, const sink<Writer>& to) {
  using items = typename Flow::items_type;
  if constexpr (Exec::is_placed) {
    if (gpu::takes_cub(exec, in.length)) return gpu::select_by_cub(exec, in.items, in.length, to);
  }
  if constexpr (gpu::fits_registers<items>) {
    const bool is_short =
        in.length.bound <= gpu::select_tuning::small_select_items && !exec.treats_inputs_as_long();
    // Preloading takes both kernels, for any length.
    if (is_short || exec.preloading())
      gpu::select_small(exec, in.items, is_short ? in.length : extent{}, to);
    if (is_short && !exec.preloading()) return;
  }
  if constexpr (gpu::worth_holding<items>) {
    exec.note_call("one-launch select kernel, holding values");
    gpu::select_in_chunks<gpu::value_select_agent<gpu::select_tuning, items, Writer>>(exec, in, to);
  } else {
    exec.note_call("one-launch select kernel, holding a mask");
    gpu::select_in_chunks<gpu::mask_select_agent<gpu::select_tuning, items, Writer>>(exec, in, to);
  }
}

/// A tile that holds values writes only when all earlier ones have counted theirs.
template <filtered_flow Flow, gpu_execution Exec>
bool compacts_in_place(const Exec& exec) {
  return gpu::worth_holding<typename Flow::items_type> && !exec.prefers_cub();
}

template <gpu_execution Exec, filtered_flow Flow, class MakeSink>
void select_exactly(Exec& exec, const Flow& in, const MakeSink& make_sink,
                    index_t /*enough*/ = unbounded) {
  if constexpr (Exec::is_placed) {
    if (exec.prefers_cub()) return gpu::select_exactly_by_cub(exec, in.items, in.length, make_sink);
  }
  gpu::select_two_pass(exec, in.items, in.length, make_sink);
}

template <gpu_execution Exec, filtered_flow Flow>
bitmask flag_table(Exec& exec, const Flow& table, index_t lookups) {
  const index_t bytes = table.length.bound * index_t{sizeof(typename Flow::value_type)};
  if (exec.prefers_cub() || table.length.device_value != nullptr ||
      bytes < gpu::select_tuning::least_flagged_table_bytes ||
      bytes / gpu::select_tuning::flagged_bytes_per_lookup > lookups) {
    return {};
  }
  return {gpu::flag_all(exec, table.items, table.length.bound).words,
          gpu::alignment_offset_of(table.items)};
}

}  // namespace sluice::detail::inline SLUICE_ABI
