// One result for each window, at a cost that does not depend on its size.
//
// Cut the items into blocks of that size, and scan each block backwards and forwards. A window is
// the end of one block and the start of the next, so it takes one total from each scan.
#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/lengths.hpp>
#include <sluice/backend/segmented.hpp>
#include <sluice/functional/coordinates.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct covered_by_windows {
  index_t size;

  SLUICE_FN index_t operator()(index_t windows) const {
    return windows == 0 ? 0 : windows + size - 1;
  }
};

/// The state of each position, whether or not its item survives.
template <class Items, reducer Reducer>
struct state_reader {
  Items items;
  Reducer fold;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<typename Reducer::state> operator()(index_t position) const {
    return {detail::lift_survivor(items.steps, fold, items.read(position)), position, position};
  }
};

struct window_blocks {
  fixed_divisor size;
  extent length;

  [[nodiscard]] SLUICE_FN bool starts_at(index_t position) const {
    return size.quotient(position) * size.value() == position;
  }
  [[nodiscard]] SLUICE_FN index_t mirrored(index_t position) const {
    return length.get() - 1 - position;
  }
};

template <reader States, bool Backwards>
struct block_reader {
  States states;
  window_blocks blocks;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<flagged<read_t<States>>> operator()(index_t position) const {
    const index_t at = Backwards ? blocks.mirrored(position) : position;
    return {{states(at).value, position == 0 || blocks.starts_at(Backwards ? at + 1 : at)},
            position,
            position};
  }
};

template <class State>
struct suffix_writer {
  using value_type = State;

  State* suffixes;
  window_blocks blocks;

  SLUICE_FN void put(index_t position, const State& suffix) const {
    temporary_writer<State>{suffixes}.put(blocks.mirrored(position), suffix);
  }
};

/// Takes the prefix up to a window's last item, and puts the window's result.
template <reducer Reducer, writer Writer>
struct window_writer {
  using value_type = typename Reducer::state;

  const value_type* suffixes;
  window_blocks blocks;
  Reducer fold;
  Writer out;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN void put(index_t last, const value_type& prefix) const {
    const index_t first = last + 1 - blocks.size.value();
    if (first < 0) return;
    out.put(first,
            fold.finish(blocks.starts_at(first) ? prefix : fold.combine(suffixes[first], prefix)));
  }
};

template <any_execution Exec, reader States, reducer Reducer, writer Writer>
void scan_blocks(Exec& exec, const States& states, const window_blocks& blocks, const Reducer& fold,
                 const Writer& out) {
  using state = typename Reducer::state;
  auto* suffixes = exec.template temporary<state>(blocks.length.bound);
  const combine_states<Reducer> op{fold};
  segmented_scan(
      exec, detail::source_flow<false>(block_reader<States, true>{states, blocks}, blocks.length),
      op, suffix_writer<state>{suffixes, blocks});
  segmented_scan(
      exec, detail::source_flow<false>(block_reader<States, false>{states, blocks}, blocks.length),
      op, window_writer<Reducer, Writer>{suffixes, blocks, fold, out});
}

/// `segmented_reduce`, for a bounded number of windows and a commutative reducer. That comes by
/// value, since g++ takes a reference to an empty one for uninitialised.
template <any_execution Exec, any_flow Flow, reducer Reducer, writer Writer>
void reduce_windows(Exec& exec, const Flow& in, const window_groups& windows, Reducer fold,
                    const Writer& out) {
  using state = typename Reducer::state;
  const window_blocks blocks{
      fixed_divisor(windows.size),
      detail::derive_length<Flow::sized>(exec, windows.count, covered_by_windows{windows.size})};
  const state_reader<typename Flow::items_type, Reducer> states{in.items, fold};
  if constexpr (Flow::filtered || filtering_reducer<Reducer>) {
    // A predicate must not run again for the second scan.
    auto* stored = exec.template temporary<state>(blocks.length.bound);
    store_items(exec, detail::source_flow<false>(states, blocks.length),
                detail::make_sink(temporary_writer<state>{stored}, room_for(blocks.length.bound)));
    detail::scan_blocks(exec, pointer_reader<state>{stored}, blocks, fold, out);
  } else {
    detail::scan_blocks(exec, states, blocks, fold, out);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
