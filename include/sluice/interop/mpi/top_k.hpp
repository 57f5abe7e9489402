// top_k on the whole sequence: each rank sends its own best k to rank 0, which chooses among them.
#pragma once

#include <sluice/interop/mpi/collect.hpp>
#include <sluice/stages/top_k.hpp>

namespace sluice::detail::inline SLUICE_ABI::mpi {

// The finalists arrive in rank order and top_k is stable, so ties still go to the earliest.
template <any_execution Exec, class KeyFn, class Cmp, any_flow Flow, any_demand Later>
auto apply_across(Exec& exec, team& ranks, const first_k_stage<KeyFn, Cmp>& op, const Flow& in,
                  const Later& /*later*/) {
  const demand<Later::origins> stored;
  const auto finalists = op.apply(exec, in, stored);
  return op.apply(exec, mpi::move_to_root<Later::origins>(exec, ranks, finalists, 0, op.name),
                  stored);
}

}  // namespace sluice::detail::inline SLUICE_ABI::mpi
