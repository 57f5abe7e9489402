// Merges the two sorted halves of a flow.
#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/materialize.hpp>
#include <sluice/backend/merge.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct list_origin {
  position_array origins;

  template <class T>
  SLUICE_FN void operator()(const item<T>& in) const {
    origins.put(in.position, in.origin);
  }
};

/// For each position of the merge, the position in `both` that it takes.
template <any_execution Exec, dense_flow Flow, class Before>
position_array merged_positions(Exec& exec, const Flow& both, const extent& split,
                                const Before& before) {
  const auto order = position_array::allocate(exec, both.length.bound, both.length.bound);
  merge_items(exec, both, split, before, list_origin{order});
  return order;
}

template <class Steps, writer Writer>
struct store_through {
  Steps steps;
  sink<Writer> to;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN void operator()(const item<T>& in) const {
    to.put(in.position, steps.replay(in).value);
  }
};

/// `both`, whose origins are its positions, in the order of the merge.
template <any_execution Exec, dense_flow Flow, class Before, any_demand Later>
auto merged_flow(Exec& exec, const Flow& both, const extent& split, const Before& before,
                 const Later& /*later*/, const char* op) {
  const auto bounded = detail::with_host_bound(exec, both, op);
  if constexpr (Later::feeds_sink) {
    auto produce = [&exec, bounded, split, before]<class Pending, class Writer>(
                       const Pending& pending, const sink<Writer>& to) {
      merge_items(exec, bounded, split, before,
                  store_through<typename Pending::steps_type, Writer>{pending.steps, to});
      detail::finish_later(exec, to.limits, bounded.length);
    };
    using read = deferred_reader<typename Flow::value_type, decltype(produce)>;
    return both.template with_reader<Flow::sized>(read{produce}, both.length, both.bounds);
  } else {
    const listed_position<position_array> order{
        detail::merged_positions(exec, bounded, split, before)};
    return detail::pick_items<Flow::sized>(both, order, both.length);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
