#pragma once

#include <sluice/interop/mpi/move.hpp>

namespace sluice::detail::inline SLUICE_ABI::mpi {

struct rebalance_stage : positional_stage {
  static constexpr const char* name = "rebalance";

  template <any_execution Exec, any_flow Flow>
  Flow apply(Exec& /*exec*/, const Flow& in) const {
    static_assert(never<Flow>,
                  "sluice: rebalance() moves items between ranks; start the pipeline from "
                  "shard(comm, r).");
    return in;
  }
};

template <any_execution Exec, any_flow Flow, any_demand Later>
auto apply_across(Exec& exec, team& ranks, const rebalance_stage& /*op*/, const Flow& in,
                  const Later& /*later*/) {
  const auto own = mpi::compact_and_sync(exec, in, rebalance_stage::name);
  const partition parts = mpi::count_parts(exec, ranks, own.length.bound);
  const move_plan plan = plan_in_order(ranks, parts, even_parts(parts.total(), ranks.size()));
  return mpi::move_items<has_known_count<Flow>, Later::origins>(exec, ranks, own, plan);
}

}  // namespace sluice::detail::inline SLUICE_ABI::mpi

namespace sluice::inline SLUICE_ABI {

/// Evens out the parts of a shard, in order. The lowest ranks get the items that are left over.
[[nodiscard]] inline auto rebalance() {
  return detail::make_closure(detail::mpi::rebalance_stage{});
}

}  // namespace sluice::inline SLUICE_ABI
