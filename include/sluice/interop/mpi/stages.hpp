// What each stage does on a shard. One that is not named here, or in `apply_across`, is refused.
#pragma once

#include <sluice/interop/mpi/groups.hpp>
#include <sluice/interop/mpi/positional.hpp>
#include <sluice/interop/mpi/rebalance.hpp>
#include <sluice/interop/mpi/scan.hpp>
#include <sluice/interop/mpi/sort.hpp>
#include <sluice/interop/mpi/top_k.hpp>
#include <sluice/stages/cache.hpp>
#include <sluice/stages/coordinates.hpp>
#include <sluice/stages/expand.hpp>
#include <sluice/stages/join.hpp>
#include <sluice/stages/with_coordinates.hpp>

namespace sluice::detail::inline SLUICE_ABI::mpi {

template <class T, template <class...> class Template>
inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Ts>
inline constexpr bool is_instance<Template<Ts...>, Template> = true;

template <class T, template <class...> class... Templates>
concept instance_of = (is_instance<T, Templates> || ...);

template <class Stage>
concept coordinate_stage = one_of<Stage, coordinates_stage, with_coordinates_stage>;

template <class Stage>
inline constexpr bool is_join = false;
template <bool KeepsAll, class Table, class KeyFn>
inline constexpr bool is_join<join_stage<KeepsAll, Table, KeyFn>> = true;

/// The stages that need no neighbours, and so run on each part as they are.
template <class Stage>
concept local_stage = per_item<Stage> || instance_of<Stage, expand_stage> || is_join<Stage> ||
                      one_of<Stage, cache_stage>;

/// The stages that have an `apply_across`.
template <class Stage>
concept spanning_stage = one_of<Stage, enumerate_stage, take_stage, drop_stage, at_most_stage,
                                pairwise_stage, offsets_stage, rebalance_stage, collect_stage> ||
                         instance_of<Stage, inclusive_scan_stage, exclusive_scan_stage,
                                     first_k_stage, sort_stage, distinct_stage, group_by_stage>;

template <spanning_stage Stage>
struct across : materializing_stage {
  static constexpr const char* name = Stage::name;
  static constexpr part_traits traits = Stage::traits;

  Stage op;
  team* ranks;

  template <any_execution Exec, any_flow Flow, any_demand Later>
  auto apply(Exec& exec, const Flow& in, const Later& later) const {
    return mpi::apply_across(exec, *ranks, op, in, later);
  }
};

template <stage Stage>
auto shard_stage(const Stage& op, [[maybe_unused]] team& ranks) {
  if constexpr (spanning_stage<Stage>) {
    return across<Stage>{{}, op, &ranks};
  } else {
    return op;
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI::mpi
