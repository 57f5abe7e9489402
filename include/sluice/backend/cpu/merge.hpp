// Merges and set operations on the CPU: each thread finds its start on the merge path, and walks
// from there.
#pragma once

#include <sluice/backend/common/merge_runs.hpp>
#include <sluice/backend/cpu/for_each.hpp>
#include <utility>

namespace sluice::detail::inline SLUICE_ABI {

namespace cpu {

/// Calls `walk(piece, runs)` on the threads, each of which has its own copy of the runs.
template <dense_flow Flow, class Before, class Walk>
void for_each_piece_of_merge(const Flow& in, const extent& split, const Before& before,
                             const pieces& work, const Walk& walk) {
  using at = value_at<typename Flow::items_type>;
  parallel_for(work.count(), [&](index_t piece) {
    const at values{in.items};
    const Before own_order = before;
    walk(piece, merge_runs<index_t, at, Before>{values, own_order, min_index(split.get(), work.n),
                                                work.n});
  });
}

struct set_plan {
  index_t* starts;  // of each piece's items
  index_t* total;
};

}  // namespace cpu

template <cpu_execution Exec, dense_flow Flow, class Before, class F>
void merge_items(Exec& exec, const Flow& in, const extent& split, const Before& before,
                 const F& f) {
  exec.note_call("a merge on the CPU's threads");
  if (!exec.is_live()) return;
  const pieces work(in.length.get(), cpu_grain);
  cpu::for_each_piece_of_merge(in, split, before, work, [&](index_t piece, const auto& runs) {
    const F body = f;
    merge_cursor cursor(runs, runs.places_at(work.begin(piece)));
    for (index_t position = work.begin(piece), end = work.end(piece); position < end; ++position) {
      const index_t place = cursor.next();
      body(item<typename Flow::value_type>{runs.at(place), place, position});
    }
  });
}

template <set_operation Operation, cpu_execution Exec, dense_flow Flow, class Before>
cpu::set_plan count_set(Exec& exec, const Flow& in, const extent& split, const Before& before) {
  exec.note_call("a set operation on the CPU's threads");
  const cpu::set_plan plan{exec.template temporary<index_t>(pieces::most),
                           exec.template temporary<index_t>(1)};
  if (!exec.is_live()) return plan;
  const pieces work(in.length.get(), cpu_grain);
  cpu::for_each_piece_of_merge(in, split, before, work, [&](index_t piece, const auto& runs) {
    merge_cursor cursor(runs, runs.balanced_places_at(work.begin(piece)));
    index_t kept = 0;
    for (const index_t end = work.end(piece); cursor.passed() < end;)
      kept += cursor.template next_in_set<Operation>() >= 0 ? 1 : 0;
    plan.starts[piece] = kept;
  });
  *plan.total = 0;
  for (index_t piece = 0; piece < work.count(); ++piece)
    *plan.total += std::exchange(plan.starts[piece], index_t{*plan.total});
  return plan;
}

template <set_operation Operation, cpu_execution Exec, dense_flow Flow, class Before, class F>
void visit_set(Exec& exec, const Flow& in, const extent& split, const Before& before,
               const cpu::set_plan& plan, const F& f) {
  if (!exec.is_live()) return;
  const pieces work(in.length.get(), cpu_grain);
  cpu::for_each_piece_of_merge(in, split, before, work, [&](index_t piece, const auto& runs) {
    const F body = f;
    merge_cursor cursor(runs, runs.balanced_places_at(work.begin(piece)));
    index_t position = plan.starts[piece];
    for (const index_t end = work.end(piece); cursor.passed() < end;) {
      if (const index_t place = cursor.template next_in_set<Operation>(); place >= 0)
        body(item<typename Flow::value_type>{runs.at(place), place, position++});
    }
  });
}

}  // namespace sluice::detail::inline SLUICE_ABI
