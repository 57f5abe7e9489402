// One result for each segment.
#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/materialize.hpp>
#include <sluice/algorithms/segmented/window_reduce.hpp>
#include <sluice/backend/segmented.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// A result's origin is that of `like`, which has a position for each segment.
template <any_execution Exec, class Segments, dense_flow Like, reducer Reducer, any_demand Later>
auto reduce_segments(Exec& exec, Segments in, const Like& like, const Reducer& fold,
                     const Later& later, const char* op) {
  const auto bounded = detail::with_host_bound(exec, like, op);
  in.groups.count = bounded.length;
  auto results = detail::materialize<typename Reducer::result>(
      exec, bounded, later, [&exec, in, fold](const auto& out) {
        if constexpr (std::is_same_v<decltype(in.groups), column_groups>) {
          reduce_columns(exec, in.members, in.groups, fold, out);
        } else if constexpr (std::is_same_v<decltype(in.groups), window_groups>) {
          detail::reduce_windows(exec, in.members, in.groups, fold, out);
        } else {
          segmented_reduce(exec, in.members, in.groups, fold, out);
        }
      });
  results.length = like.length;  // later checks that go by the bound must not depend on the data
  return results;
}

/// A result's origin is the number of its segment.
template <any_execution Exec, class Segments, reducer Reducer, any_demand Later>
auto reduce_segments(Exec& exec, const Segments& in, const Reducer& fold, const Later& later,
                     const char* op) {
  const auto numbers = detail::source_flow<Segments::sized>(position_reader{}, in.groups.count);
  return detail::reduce_segments(exec, in, numbers, fold, later, op);
}

}  // namespace sluice::detail::inline SLUICE_ABI
