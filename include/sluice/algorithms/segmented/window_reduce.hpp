// One result for each window, at a cost that does not depend on its size.
//
// Cut the items into blocks of that size, and scan each block backwards and forwards. A window is
// the end of one block and the start of the next, so it takes one total from each scan.
//
// A back end may instead do all the work on chip. Then those scans only find, from the totals of
// short stretches, the middles of windows that are too long to fit there.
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

/// Takes states, and gives states.
template <reducer Reducer>
struct unfinished_reducer : state_reducer<Reducer> {
  using result = typename Reducer::state;

  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN static result finish(const result& total) { return total; }
};

struct whole_granules {
  index_t size;

  SLUICE_FN index_t operator()(index_t items) const { return items / size; }
};

/// `items` has `length` positions, and its origins are those.
template <any_execution Exec, reader Items, reducer Reducer, writer Writer>
void reduce_on_chip(Exec& exec, const Items& items, const extent& length,
                    const window_groups& windows, const Reducer& fold, const Writer& out) {
  using state = typename Reducer::state;
  constexpr window_tiling tiling = window_tiling_for<Exec, read_t<Items>, Reducer>;
  window_gaps<state> gaps{tiling.gap(windows.size)};
  if (gaps.size > 0) {
    const extent granules =
        detail::derive_length<false>(exec, length, whole_granules{tiling.granule()});
    auto* of_granules = exec.template temporary<state>(granules.bound);
    auto* of_gaps = exec.template temporary<state>(granules.bound);
    total_granules(exec, items, granules, fold, of_granules);
    detail::scan_blocks(exec, pointer_reader<state>{of_granules},
                        {fixed_divisor(gaps.size / tiling.granule()), granules},
                        unfinished_reducer<Reducer>{{fold}}, temporary_writer<state>{of_gaps});
    gaps.totals = of_gaps;
  }
  reduce_window_tiles(exec, items, windows, gaps, fold, out);
}

/// `segmented_reduce`, for a bounded number of windows and a commutative reducer. That comes by
/// value, since g++ takes a reference to an empty one for uninitialised.
template <any_execution Exec, any_flow Flow, reducer Reducer, writer Writer>
void reduce_windows(Exec& exec, const Flow& in, const window_groups& windows, Reducer fold,
                    const Writer& out) {
  using state = typename Reducer::state;
  using items = typename Flow::items_type;
  const extent length =
      detail::derive_length<Flow::sized>(exec, windows.count, covered_by_windows{windows.size});
  const window_blocks blocks{fixed_divisor(windows.size), length};
  const state_reader<items, Reducer> states{in.items, fold};
  if constexpr (Flow::filtered || filtering_reducer<Reducer>) {
    // A predicate must not run again when its item is read again.
    auto* stored = exec.template temporary<state>(length.bound);
    store_items(exec, detail::source_flow<false>(states, length),
                detail::make_sink(temporary_writer<state>{stored}, room_for(length.bound)));
    using of_states = state_reducer<Reducer>;
    if constexpr (window_tiling_for<Exec, state, of_states>.chunk > 0) {
      detail::reduce_on_chip(exec, pointer_reader<state>{stored}, length, windows, of_states{fold},
                             out);
    } else {
      detail::scan_blocks(exec, pointer_reader<state>{stored}, blocks, fold, out);
    }
  } else if constexpr (origin_is_position<items> &&
                       window_tiling_for<Exec, read_t<items>, Reducer>.chunk > 0) {
    detail::reduce_on_chip(exec, in.items, length, windows, fold, out);
  } else {
    detail::scan_blocks(exec, states, blocks, fold, out);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
