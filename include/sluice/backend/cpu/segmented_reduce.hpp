// A reduction of each group, or of each column, on the CPU.
#pragma once

#include <bit>
#include <cuda/cmath>
#include <sluice/backend/common/segment_partials.hpp>
#include <sluice/backend/cpu/reduce.hpp>
#include <vector>

namespace sluice::detail::inline SLUICE_ABI {
namespace cpu {

/// The states of this many columns stay in the cache while their rows go by.
inline constexpr index_t column_block = 512;

/// Leaves in `totals[0, width)` the states of `rows` rows from position `first` on. Each halving
/// takes `width` more of `totals`.
template <class Items, reducer Reducer>
// NOLINTNEXTLINE(misc-no-recursion): each level halves the rows
void reduce_rows(const Items& items, const Reducer& fold, index_t first, index_t rows,
                 index_t pitch, index_t width, slot<typename Reducer::state>* totals) {
  if (rows > most_serial_terms) {
    const index_t half = rows / 2;
    cpu::reduce_rows(items, fold, first, half, pitch, width, totals);
    cpu::reduce_rows(items, fold, first + (half * pitch), rows - half, pitch, width,
                     totals + width);
    for (index_t i = 0; i < width; ++i)
      totals[i].fill(fold.combine(totals[i].value, totals[width + i].value));
    return;
  }
  for (index_t i = 0; i < width; ++i) totals[i].fill(fold.identity());
  for (index_t row = 0; row < rows; ++row) {
    const index_t at = first + (row * pitch);
    for (index_t i = 0; i < width; ++i) {
      totals[i].fill(fold.combine(totals[i].value, cpu::state_at(items, fold, at + i)));
    }
  }
}

}  // namespace cpu

template <cpu_execution Exec, any_flow Flow, grouping Groups, reducer Reducer, writer Writer>
void segmented_reduce(Exec& exec, const Flow& in, const Groups& groups, const Reducer& fold,
                      const Writer& out) {
  exec.note_call("a reduction of each group on the CPU's threads");
  const index_t chunks =
      planned_chunks(in.length.bound, groups.count.bound, cpu_grain, pieces::most);
  const auto results = segment_partials<Reducer, Writer>::allocate(exec, chunks, out);
  if (!exec.is_live()) return;

  parallel_for(chunks, [&](index_t number) {
    const auto items = in.items;
    const Reducer own = fold;
    const auto own_results = results;
    const merge_path<Groups> path(groups, chunks, cpu_grain);
    const group_chunk chunk{number, path.cut(number), path.cut(number + 1)};
    for (index_t group = chunk.from.group; group <= chunk.to.group; ++group) {
      const interval whole = path.span(group);
      const interval part = chunk.positions().clip(whole);
      own_results.record(own, path, chunk, group, whole.begin,
                         cpu::reduce_range(items, own, part.begin, part.end));
    }
  });

  for (index_t chunk = 0; chunk < chunks; ++chunk) {
    const interval earlier = results.earlier_chunks(chunk);
    if (earlier.size() == 0) continue;
    auto total = fold.identity();
    for (index_t i = earlier.begin; i < earlier.end; ++i) {
      total = fold.combine(total, results.open_states[i]);
    }
    results.close(fold, chunk, total);
  }
}

template <cpu_execution Exec, any_flow Flow, reducer Reducer, writer Writer>
void reduce_columns(Exec& exec, const Flow& in, const column_groups& groups, const Reducer& fold,
                    const Writer& out) {
  const index_t rows = groups.size;
  const index_t columns = groups.count.bound;
  if (columns == 0) return;
  exec.note_call("a reduction of each column on the CPU's threads");
  using state = typename Reducer::state;
  const index_t blocks = cuda::ceil_div(columns, cpu::column_block);
  const index_t bands =
      max_index(1, min_index(min_index(pieces::most / blocks, rows), rows * columns / cpu_grain));
  const auto results = split_partials<Reducer, Writer>::allocate(exec, columns, bands, out);

  if (exec.is_live()) {
    const index_t band_rows = cuda::ceil_div(rows, bands);
    parallel_for(bands * blocks, [&](index_t task) {
      const auto items = in.items;
      const Reducer own = fold;
      const index_t band = task / blocks;
      const index_t first = task % blocks * cpu::column_block;
      const index_t width = interval{0, cpu::column_block}.clamp(groups.count.get() - first);
      const auto own_results = results;
      const index_t levels =
          2 + std::bit_width(static_cast<std::uint64_t>(band_rows / cpu::most_serial_terms));
      std::vector<slot<state>> totals(width * levels);
      const interval own_rows = interval{0, rows}.clip({band * band_rows, (band + 1) * band_rows});
      cpu::reduce_rows(items, own, (own_rows.begin * groups.pitch) + first, own_rows.size(),
                       groups.pitch, width, totals.data());
      for (index_t i = 0; i < width; ++i) own_results.record(own, first + i, band, totals[i].value);
    });
  }
  if (bands == 1) return;
  segmented_reduce(
      exec, detail::source_flow<true>(pointer_reader<state>{results.states}, {columns * bands}),
      equal_groups{groups.count, bands}, state_reducer<Reducer>{fold}, out);
}

}  // namespace sluice::detail::inline SLUICE_ABI
