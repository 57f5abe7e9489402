// enumerate, take, drop, at_most and pairwise on the whole sequence. Each flow is as `sized` as it
// would be in one process, so that the same pipelines compile, and overflow in the same way.
#pragma once

#include <array>
#include <sluice/interop/mpi/parts.hpp>
#include <sluice/stages/at_most.hpp>
#include <sluice/stages/drop.hpp>
#include <sluice/stages/enumerate.hpp>
#include <sluice/stages/pairwise.hpp>
#include <sluice/stages/take.hpp>
#include <vector>

namespace sluice::detail::inline SLUICE_ABI::mpi {

template <any_execution Exec, any_flow Flow, any_demand Later>
auto apply_across(Exec& exec, team& ranks, const enumerate_stage& /*op*/, const Flow& in,
                  const Later& /*later*/) {
  const auto own = mpi::compact_and_sync(exec, in, enumerate_stage::name);
  const partition parts = mpi::count_parts(exec, ranks, own.length.bound);
  const index_t last = max_index(parts.total() - 1, 0);
  return own.template with_length<has_known_count<Flow>>({own.length.bound})
      .map(with_position_step{{}, parts.begin(ranks.rank())},
           detail::join_bounds(index_bounds<index_t>{last}, own.bounds));
}

template <any_execution Exec, any_flow Flow, any_demand Later>
auto apply_across(Exec& exec, team& ranks, const take_stage& op, const Flow& in,
                  const Later& /*later*/) {
  const auto own = mpi::compact_and_sync(exec, in, take_stage::name, op.limit);
  const partition parts = mpi::count_parts(exec, ranks, own.length.bound);
  return own.template with_length<has_known_count<Flow>>(
      {parts.among_first(op.limit, ranks.rank())});
}

template <any_execution Exec, any_flow Flow, any_demand Later>
auto apply_across(Exec& exec, team& ranks, const drop_stage& op, const Flow& in,
                  const Later& /*later*/) {
  const auto own = mpi::compact_and_sync(exec, in, drop_stage::name);
  const partition parts = mpi::count_parts(exec, ranks, own.length.bound);
  const index_t dropped = parts.among_first(op.dropped, ranks.rank());
  return detail::pick_items<has_known_count<Flow>>(own, later_position{dropped},
                                                   {own.length.bound - dropped});
}

template <any_execution Exec, any_flow Flow, any_demand Later>
auto apply_across(Exec& exec, team& ranks, const at_most_stage& op, const Flow& in,
                  const Later& /*later*/) {
  const auto own = mpi::compact_and_sync(exec, in, at_most_stage::name);
  const partition parts = mpi::count_parts(exec, ranks, own.length.bound);
  if (exec.is_live() && parts.total() > op.most_items) {
    raise({error_kind::capacity, at_most_stage::name, "{} items are more than the limit of {}"},
          parts.total(), op.most_items);
  }
  return own.template with_length<has_known_count<Flow>>({own.length.bound});
}

/// A part, and then the first item of the next.
template <reader Base>
struct bridging_reader {
  Base base;
  index_t items;
  const read_t<Base>* beyond;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<read_t<Base>> operator()(index_t position) const {
    return position < items ? base(position) : item<read_t<Base>>{*beyond, position, position};
  }
};

/// A pair stays on the rank of its first item.
template <any_execution Exec, any_flow Flow, any_demand Later>
auto apply_across(Exec& exec, team& ranks, const pairwise_stage& /*op*/, const Flow& in,
                  const Later& /*later*/) {
  const auto own = mpi::compact_and_sync(exec, in, pairwise_stage::name);
  const index_t items = own.length.bound;
  const auto fronts = mpi::gather_edges(exec, ranks, own.items, items, 0);

  int next = ranks.rank() + 1;
  while (next < ranks.size() && fronts[next].items == 0) ++next;
  bridging_reader<decltype(own.items)> read{own.items, items, nullptr};
  if (next < ranks.size()) read.beyond = mpi::upload(exec, std::vector(1, fronts[next].value));

  const index_t pairs = next < ranks.size() ? items : max_index(items - 1, 0);
  return detail::with_next<has_known_count<Flow>>(
      own.template with_reader<true>(read, {}, in.bounds), {pairs});
}

}  // namespace sluice::detail::inline SLUICE_ABI::mpi
