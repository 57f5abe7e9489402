#pragma once

#include <sluice/interop/mpi/move.hpp>

namespace sluice::detail::inline SLUICE_ABI::mpi {

struct collect_stage : positional_stage {
  static constexpr const char* name = "collect";

  int root;

  template <any_execution Exec, any_flow Flow>
  Flow apply(Exec& /*exec*/, const Flow& in) const {
    static_assert(never<Flow>,
                  "sluice: collect(root) moves items between ranks; start the pipeline from "
                  "shard(comm, r).");
    return in;
  }
};

template <bool UsesOrigins, any_execution Exec, any_flow Flow>
auto move_to_root(Exec& exec, team& ranks, const Flow& in, int root, const char* op) {
  const auto own = mpi::compact_and_sync(exec, in, op);
  const partition parts = mpi::count_parts(exec, ranks, own.length.bound);
  partition at_root;
  for (int rank = 0; rank < ranks.size(); ++rank)
    at_root.add_part(rank == root ? parts.total() : 0);
  const move_plan plan = plan_in_order(ranks, parts, at_root);
  return mpi::move_items<has_known_count<Flow>, UsesOrigins>(exec, ranks, own, plan);
}

template <any_execution Exec, any_flow Flow, any_demand Later>
auto apply_across(Exec& exec, team& ranks, const collect_stage& op, const Flow& in,
                  const Later& /*later*/) {
  if (op.root < 0 || op.root >= ranks.size()) {
    raise({error_kind::index, collect_stage::name, "the root {} is not one of the {} ranks"},
          op.root, ranks.size());
  }
  if (exec.is_live()) {
    exec.wait();
    ranks.require_same(op.root, collect_stage::name,
                       "the root is {} on one rank and {} on another");
  }
  return mpi::move_to_root<Later::origins>(exec, ranks, in, op.root, collect_stage::name);
}

}  // namespace sluice::detail::inline SLUICE_ABI::mpi

namespace sluice::inline SLUICE_ABI {

/// Moves all items of a shard to the rank `root`, in order, and leaves the others empty.
[[nodiscard]] inline auto collect(int root) {
  return detail::make_closure(detail::mpi::collect_stage{{}, root});
}

}  // namespace sluice::inline SLUICE_ABI
