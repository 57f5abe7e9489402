// The scan primitives on the CPU.
#pragma once

#include <memory>
#include <sluice/backend/common/saturating_sum.hpp>
#include <sluice/backend/common/scan_op.hpp>
#include <sluice/backend/cpu/pieces.hpp>
#include <sluice/flow/flow.hpp>
#include <sluice/flow/grouping.hpp>
#include <sluice/flow/sink.hpp>
#include <sluice/runtime/execution.hpp>
#include <sluice/runtime/threads.hpp>

namespace sluice::detail::inline SLUICE_ABI {

namespace cpu {

/// Small enough that the second pass over a piece finds it in the cache.
inline constexpr index_t scan_piece = 16384;

/// Scans one piece on its own, calls `put(position, total)` for each position, and gives the last.
template <class Items, class Scan, class Put>
typename Scan::total scan_piece_of(const Items items, const Scan scan, index_t first, index_t last,
                                   const Put put) {
  slot<typename Scan::total> running;
  running.fill(scan.term(items, first));
  put(first, running.value);
  for (index_t i = first + 1; i < last; ++i) {
    running.fill(scan.op(running.value, scan.term(items, i)));
    put(i, running.value);
  }
  return running.value;
}

/// Stores a piece's own totals, combined with all that came before the piece.
template <writer Writer, class Scan>
auto put_after(const Writer& out, const Scan& scan, const typename Scan::total& before) {
  return [out, op = scan.op, before](index_t position, const typename Scan::total& own) {
    out.put(position, op(before, own));
  };
}

/// Scans the positions of `rest`, which follow a total of `carry`, in rounds of `round` positions.
/// A round's pieces are scanned side by side into `held`, and stored during the next round, when
/// what precedes each is known. A thread so reads and writes memory at once.
template <class Items, class Scan, writer Writer, class Total>
void scan_in_rounds(const Items& items, const Scan& scan, const Writer& out, interval rest,
                    index_t round, slot<Total> carry, Total* held, Total* totals) {
  const index_t count = pieces(min_index(round, rest.size()), scan_piece).count();
  for (index_t start = rest.begin; start < rest.end + round; start += round) {
    const auto positions_of = [&](index_t piece, index_t round_start) {
      const index_t first = round_start + (piece * scan_piece);
      return rest.clip({first, first + scan_piece});
    };
    // A piece's entry in `totals` comes in as what precedes it, and leaves as its own total.
    const auto advance = [&](index_t piece) {
      Total* const own = held + (piece * scan_piece);
      const interval next = positions_of(piece, start);
      const auto scan_next = [&](const auto& make_room) {
        if (next.size() == 0) return;
        const auto hold = [=](index_t position, const Total& total) {
          make_room(position - next.begin);
          std::construct_at(own + (position - next.begin), total);
        };
        std::construct_at(totals + piece,
                          cpu::scan_piece_of(items, scan, next.begin, next.end, hold));
      };
      const interval done = positions_of(piece, start - round);
      if (done.size() == 0) {
        scan_next([](index_t /*offset*/) {});
        return;
      }
      const auto store = [=, put = cpu::put_after(out, scan, totals[piece])](index_t offset) {
        put(done.begin + offset, own[offset]);
      };
      scan_next(store);
      for (index_t offset = next.size(); offset < done.size(); ++offset) store(offset);
    };
    parallel_for(count, advance, schedule::fixed);

    for (index_t piece = 0; piece < count && positions_of(piece, start).size() != 0; ++piece) {
      const Total before = carry.value;
      carry.fill(scan.op(before, totals[piece]));
      std::construct_at(totals + piece, before);
    }
  }
}

}  // namespace cpu

// The input is read once. The pieces, and so the rounding, do not depend on the number of threads.
template <cpu_execution Exec, dense_flow Flow, class Scan, writer Writer>
void scan_items(Exec& exec, const Flow& in, const Scan& scan, const Writer& given) {
  exec.note_call("a scan on the CPU's threads");
  using total = typename Scan::total;
  const int threads = cpu_threads();
  const index_t round =
      threads == 1 ? 0 : min_index(pieces::most, index_t{4} * threads) * cpu::scan_piece;
  auto* held = exec.template temporary<total>(
      min_index(round, max_index(0, in.length.bound - cpu::scan_piece)));
  auto* totals = exec.template temporary<total>(pieces::most);
  if (!exec.is_live()) return;

  const auto to = unchecked(given);
  const index_t n = min_index(in.length.get(), to.room);
  if (n <= 0) return;
  interval rest{min_index(n, cpu::scan_piece), n};
  slot<total> carry;
  carry.fill(cpu::scan_piece_of(in.items, scan, 0, rest.begin,
                                [out = to.out](index_t i, const total& own) { out.put(i, own); }));
  if (threads > 1 && rest.size() > cpu::scan_piece) {
    cpu::scan_in_rounds(in.items, scan, to.out, rest, round, carry, held, totals);
    return;
  }
  for (; rest.begin < n; rest.begin += cpu::scan_piece) {
    const total own =
        cpu::scan_piece_of(in.items, scan, rest.begin, min_index(n, rest.begin + cpu::scan_piece),
                           cpu::put_after(to.out, scan, carry.value));
    carry.fill(scan.op(carry.value, own));
  }
}

template <cpu_execution Exec, any_flow Flow, std::invocable<index_t> Finish = ignore_total>
void sum_counts(Exec& exec, const Flow& counts, index_t* offsets, const Finish& finish = {}) {
  const count_reader<typename Flow::items_type> read{counts.items};
  scan_items(exec, detail::source_flow<false>(read, counts.length), scan_op<index_t, add_counts>{},
             pointer_writer<index_t>{offsets});
  if (!exec.is_live()) return;
  const index_t n = counts.length.get();
  finish(n == 0 ? 0 : offsets[n - 1]);
}

}  // namespace sluice::detail::inline SLUICE_ABI
