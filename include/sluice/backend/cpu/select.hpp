// A stored filter on the CPU: flag each item in a bitmask, sum the counts, scatter.
#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <cuda/cmath>
#include <numeric>
#include <sluice/backend/common/bitmask.hpp>
#include <sluice/flow/flow.hpp>
#include <sluice/flow/sink.hpp>
#include <sluice/runtime/execution.hpp>
#include <sluice/runtime/threads.hpp>

namespace sluice::detail::inline SLUICE_ABI {
namespace cpu {

inline constexpr index_t word_items = 64;
inline constexpr index_t tile_words = 512;
inline constexpr index_t tile_items = tile_words * word_items;

/// A pass that need not know the count first works on this many tiles at a time, which bounds its
/// scratch.
inline constexpr index_t round_tiles = 256;

/// Flags go through bytes, because compilers vectorise that loop and not one that shifts bits.
template <class Items>
std::uint64_t flag_word(const Items& items, index_t first, index_t count) {
  static_assert(std::endian::native == std::endian::little);
  std::array<std::uint8_t, word_items> flags{};
  if (count == word_items) {
    for (index_t i = 0; i < word_items; ++i) flags[i] = items.keeps(first + i);
  } else {
    for (index_t i = 0; i < count; ++i) flags[i] = items.keeps(first + i);
  }

  constexpr std::uint64_t low_bits_to_top_byte = 0x0102040810204080;
  std::uint64_t word = 0;
  for (index_t byte = 0; byte < word_items; byte += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, &flags[byte], sizeof(eight));
    word |= ((eight * low_bits_to_top_byte) >> 56) << byte;
  }
  return word;
}

/// The flags of the positions [first, last).
struct selection {
  std::uint64_t* words;
  index_t* before;  // the survivors ahead of each tile, and then their total
  index_t first = 0;
  index_t last = 0;

  selection(execution& exec, index_t positions)
      : words(exec.temporary<std::uint64_t>(cuda::ceil_div(positions, word_items))),
        before(exec.temporary<index_t>(cuda::ceil_div(positions, tile_items) + 1)) {}

  [[nodiscard]] index_t tiles() const { return cuda::ceil_div(last - first, tile_items); }
  [[nodiscard]] index_t end_word(index_t tile) const {
    return min_index((tile + 1) * tile_words, cuda::ceil_div(last - first, word_items));
  }

  /// Runs the predicates, and gives the number of survivors. It may end the selection before `to`,
  /// once that number is `enough`.
  template <class Items>
  index_t flag(const Items& shared, index_t from, index_t to, index_t enough = unbounded) {
    first = from;
    last = to;
    before[0] = 0;
    index_t done = 0;
    while (done < tiles() && before[done] < enough) {
      // Doubling does at most twice the work that was needed.
      const index_t more = enough == unbounded ? tiles() : min_index(done + 1, tiles() - done);
      parallel_for(more, [&](index_t task) { flag_tile(shared, done + task); });
      std::inclusive_scan(before + done, before + done + more + 1, before + done);
      done += more;
    }
    if (done < tiles()) last = first + (done * tile_items);
    return before[done];
  }

  template <class Items>
  void flag_tile(const Items items, index_t tile) const {
    const index_t from = first;
    const index_t to = last;
    index_t kept = 0;
    for (index_t word = tile * tile_words, end = end_word(tile); word < end; ++word) {
      const index_t at = from + (word * word_items);
      words[word] = cpu::flag_word(items, at, min_index(word_items, to - at));
      kept += std::popcount(words[word]);
    }
    before[tile + 1] = kept;
  }

  /// Stores the survivors from position `start` of the sink on.
  template <class Items, writer Writer>
  void scatter(const Items& shared, const sink<Writer>& to, index_t start) const {
    parallel_for(tiles(), [&](index_t tile) {
      const Items items = shared;
      const Writer out = to.out;
      index_t next = start + before[tile];
      const index_t stop = min_index(start + before[tile + 1], to.limits.capacity);
      for (index_t word = tile * tile_words; next < stop; ++word) {
        const index_t at = first + (word * word_items);
        for (std::uint64_t bits = words[word]; bits != 0 && next < stop; bits &= bits - 1) {
          out.put(next++, items(at + std::countr_zero(bits)).value);
        }
      }
    });
  }
};

}  // namespace cpu

template <cpu_execution Exec, filtered_flow Flow, writer Writer>
void store_items(Exec& exec, const Flow& in, const sink<Writer>& to) {
  exec.note_call("a filter in two passes on the CPU's threads");
  const index_t round = min_index(in.length.bound, cpu::round_tiles * cpu::tile_items);
  cpu::selection selection(exec, round);
  if (!exec.is_live()) return;

  const index_t n = in.length.get();
  const bool may_stop = to.limits.may_stop_when_full;
  const index_t wanted = min_index(to.limits.capacity, extent{unbounded, to.limits.enough}.get());
  index_t total = 0;
  for (index_t first = 0; first < n; first = selection.last) {
    const index_t enough = may_stop ? wanted - to.limits.first() - total : unbounded;
    if (enough <= 0) break;
    const index_t kept =
        selection.flag(in.items, first, first + min_index(round, n - first), enough);
    selection.scatter(in.items, to, to.limits.first() + total);
    total += kept;
  }
  to.limits.finish(total);
}

template <cpu_execution Exec, filtered_flow Flow>
bitmask flag_table(Exec& /*exec*/, const Flow& /*table*/, index_t /*lookups*/) {
  return {};
}

template <cpu_execution Exec, filtered_flow Flow, class MakeSink>
void select_exactly(Exec& exec, const Flow& in, const MakeSink& make_sink,
                    index_t enough = unbounded) {
  exec.note_call("a filter in two passes on the CPU's threads");
  const index_t n = exec.read_length(in.length);
  cpu::selection selection(exec, n);
  const index_t total =
      exec.is_live() ? selection.flag(in.items, 0, n, enough) : exec.assumed_length(n);
  const auto to = make_sink(total);
  if (!exec.is_live()) return;
  selection.scatter(in.items, to, 0);
  to.limits.finish(total);
}

template <filtered_flow Flow, cpu_execution Exec>
bool compacts_in_place(const Exec& /*exec*/) {
  return false;
}

}  // namespace sluice::detail::inline SLUICE_ABI
