// The reduce primitive on the CPU.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <sluice/backend/cpu/pieces.hpp>
#include <sluice/flow/flow.hpp>
#include <sluice/flow/reducer.hpp>
#include <sluice/runtime/execution.hpp>
#include <sluice/runtime/threads.hpp>

namespace sluice::detail::inline SLUICE_ABI {
namespace cpu {

/// More terms than this are split in halves, which keeps the rounding error of a long sum small.
inline constexpr index_t most_serial_terms = 128;

template <class Items, reducer Reducer>
typename Reducer::state state_at(const Items& items, const Reducer& fold, index_t position) {
  return detail::lift_survivor(items.steps, fold, items.read(position));
}

template <class Items, reducer Reducer>
typename Reducer::state reduce_block(const Items& items, const Reducer& fold, index_t first,
                                     index_t last) {
  using state = typename Reducer::state;
  state total = fold.identity();
  if constexpr (std::is_floating_point_v<state> && !ordered_reducer<Reducer>) {
    // A compiler may not reorder a floating-point sum, so it needs separate lanes to vectorise.
    constexpr index_t width = 16;
    if (last - first > 2 * width) {
      std::array<state, width> lanes{};
      lanes.fill(total);
      for (; last - first >= width; first += width) {
        for (index_t lane = 0; lane < width; ++lane) {
          lanes[lane] = fold.combine(lanes[lane], cpu::state_at(items, fold, first + lane));
        }
      }
      for (const state lane : lanes) total = fold.combine(total, lane);
    }
  }
  for (; first < last; ++first) total = fold.combine(total, cpu::state_at(items, fold, first));
  return total;
}

template <class Items, reducer Reducer>
// NOLINTNEXTLINE(misc-no-recursion): each level halves the range
typename Reducer::state reduce_range(const Items& items, const Reducer& fold, index_t first,
                                     index_t last) {
  constexpr index_t lanes = std::is_arithmetic_v<typename Reducer::state> ? 16 : 1;
  if (last - first <= lanes * most_serial_terms) return cpu::reduce_block(items, fold, first, last);
  const index_t middle = first + ((last - first) / 2);
  const auto front = cpu::reduce_range(items, fold, first, middle);
  return fold.combine(front, cpu::reduce_range(items, fold, middle, last));
}

/// How many positions a reduction that can stop early takes between two looks.
inline constexpr index_t positions_between_looks = 2048;

/// The same, but it gives up after `final_by`, a position by which the result is known to be final.
/// Pieces share that, and lower it.
template <class Items, stopping_reducer Reducer>
typename Reducer::state reduce_until_final(const Items& items, const Reducer& fold, index_t first,
                                           index_t last, std::atomic<index_t>& final_by) {
  auto total = fold.identity();
  while (first < min_index(last, final_by.load(std::memory_order_relaxed))) {
    const index_t end = first + min_index(positions_between_looks, last - first);
    total = fold.combine(total, cpu::reduce_block(items, fold, first, end));
    // A race may keep the later of two positions, which only costs time.
    if (fold.is_final(total)) {
      if (end < final_by.load(std::memory_order_relaxed)) {
        final_by.store(end, std::memory_order_relaxed);
      }
      break;
    }
    first = end;
  }
  return total;
}

}  // namespace cpu

template <cpu_execution Exec, any_flow Flow, reducer Reducer, class Out>
void reduce_items(Exec& exec, const Flow& in, const Reducer& fold, Out* out) {
  exec.note_call("a reduction on the CPU's threads");
  using state = typename Reducer::state;
  auto* partials = exec.template temporary<state>(pieces::most);
  if (!exec.is_live()) return;

  const pieces work(in.length.get(), cpu_grain);
  [[maybe_unused]] std::atomic<index_t> final_by = unbounded;
  parallel_for(work.count(), [&](index_t piece) {
    const auto items = in.items;
    const Reducer own = fold;
    const index_t first = work.begin(piece);
    const index_t last = work.end(piece);
    if constexpr (stopping_reducer<Reducer>) {
      std::construct_at(partials + piece,
                        cpu::reduce_until_final(items, own, first, last, final_by));
    } else {
      std::construct_at(partials + piece, cpu::reduce_range(items, own, first, last));
    }
  });

  state total = fold.identity();
  for (index_t piece = 0; piece < work.count(); ++piece) {
    total = fold.combine(total, partials[piece]);
  }
  detail::write_result(fold, total, out);
}

}  // namespace sluice::detail::inline SLUICE_ABI
