// A merge on the CPU: each thread finds its start on the merge path, and walks from there.
#pragma once

#include <sluice/backend/common/merge_runs.hpp>
#include <sluice/backend/cpu/for_each.hpp>

namespace sluice::detail::inline SLUICE_ABI {

namespace cpu {

template <class At, class F>
struct take_item {
  const At& at;
  const F& f;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN void operator()(index_t position, index_t place) const {
    f(item<decltype(at(place))>{at(place), place, position});
  }
};

}  // namespace cpu

template <cpu_execution Exec, dense_flow Flow, class Before, class F>
void merge_items(Exec& exec, const Flow& in, const extent& split, const Before& before,
                 const F& f) {
  exec.note_call("a merge on the CPU's threads");
  if (!exec.is_live()) return;
  using at = value_at<typename Flow::items_type>;
  const pieces work(in.length.get(), cpu_grain);
  parallel_for(work.count(), [&](index_t piece) {
    const at values{in.items};
    const Before own_order = before;
    const F body = f;
    merge_runs<index_t, at, Before>{values, own_order, min_index(split.get(), work.n), work.n}.walk(
        work.begin(piece), work.end(piece), cpu::take_item<at, F>{values, body});
  });
}

}  // namespace sluice::detail::inline SLUICE_ABI
