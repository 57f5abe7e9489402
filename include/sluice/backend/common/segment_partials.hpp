// What both back ends use to reduce groups.
#pragma once

#include <sluice/backend/common/merge_path.hpp>
#include <sluice/flow/reducer.hpp>
#include <sluice/flow/sink.hpp>
#include <sluice/runtime/padding.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Where the states of a reduction of each group go. A group inside one chunk is finished at once.
/// One that crosses chunks is finished afterwards, for the chunk that closed it.
template <reducer Reducer, writer Writer>
struct segment_partials {
  using state = typename Reducer::state;

  struct spanning_segment {
    index_t group;
    index_t first_chunk;  // the chunk's own number, if it closed no group that crosses
  };

  Writer out;
  state* open_states;    // of the group that each chunk left open
  state* closed_states;  // of each chunk's part of the crossing group that it closed
  spanning_segment* spanning;

  static segment_partials allocate(execution& exec, index_t chunks, const Writer& out) {
    auto* states = zeroed_if_padded<state>(exec, 2 * chunks);
    return {out, states, exec.planning() ? states : states + chunks,
            exec.temporary<spanning_segment>(chunks)};
  }

  /// Takes the state of the part of `group` in `chunk`. The whole group starts at `begin`.
  template <grouping Groups>
  SLUICE_FN void record(const Reducer& fold, const merge_path<Groups>& path,
                        const group_chunk& chunk, index_t group, index_t begin,
                        const state& part) const {
    const bool stays_open = group == chunk.to.group;
    index_t first_chunk = chunk.number;
    if (group == chunk.from.group) {
      if (!stays_open) first_chunk = min_index(first_chunk, path.chunk_at(group, begin));
      spanning[chunk.number] = {group, first_chunk};
    }
    if (stays_open) {
      ::new (static_cast<void*>(open_states + chunk.number)) state(part);
    } else if (first_chunk != chunk.number) {
      ::new (static_cast<void*>(closed_states + chunk.number)) state(part);
    } else {
      out.put(group, fold.finish(part));
    }
  }

  /// The chunks whose open states belong to the crossing group that `chunk` closed, if any.
  [[nodiscard]] SLUICE_FN interval earlier_chunks(index_t chunk) const {
    return {spanning[chunk].first_chunk, chunk};
  }

  SLUICE_FN void close(const Reducer& fold, index_t chunk, const state& earlier) const {
    out.put(spanning[chunk].group, fold.finish(fold.combine(earlier, closed_states[chunk])));
  }
};

/// Reduces items that are already states of `Reducer`.
template <reducer Reducer>
struct state_reducer {
  using state = typename Reducer::state;
  using result = typename Reducer::result;
  static constexpr bool in_order = ordered_reducer<Reducer>;
  Reducer inner;

  [[nodiscard]] SLUICE_FN state identity() const { return inner.identity(); }
  [[nodiscard]] SLUICE_FN static state lift(const state& part) { return part; }
  [[nodiscard]] SLUICE_FN state combine(const state& a, const state& b) const {
    return inner.combine(a, b);
  }
  [[nodiscard]] SLUICE_FN result finish(const state& total) const { return inner.finish(total); }
};

template <class R>
inline constexpr bool reduces_states = false;
template <reducer Reducer>
inline constexpr bool reduces_states<state_reducer<Reducer>> = true;

/// Whether the back end of `Exec` has `reduce_keyed` and `scan_keyed` for such keys and totals.
template <class Exec, class Key, class Total>
inline constexpr bool folds_runs_in_one_pass = false;

/// What stands for a run: the key of its head, or the position.
enum class run_label : std::uint8_t { key, position };

/// Where the states of a reduction of each group go, when every group is split into `parts`.
template <reducer Reducer, writer Writer>
struct split_partials {
  using state = typename Reducer::state;

  Writer out;
  index_t parts;
  state* states;  // group after group; unused with one part

  static split_partials allocate(execution& exec, index_t groups, index_t parts,
                                 const Writer& out) {
    const index_t room = parts == 1 ? 0 : groups * parts;
    return {out, parts,
            whole_words<state> ? exec.temporary<state>(room) : zeroed_if_padded<state>(exec, room)};
  }

  SLUICE_FN void record(const Reducer& fold, index_t group, index_t part,
                        const state& total) const {
    if (parts == 1) {
      out.put(group, fold.finish(total));
    } else {
      detail::store_with_padding(states + (group * parts) + part, total);
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
