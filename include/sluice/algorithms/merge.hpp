// Merges the two sorted halves of a flow, or takes a set operation of them.
#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/lengths.hpp>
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

/// The flow of the `length` items of `both` that `visit(f)` gives: at most `room`, from the first
/// `positions`. `visit` may be called after this returns, so it must capture flows by value.
template <bool Sized, any_demand Later, any_execution Exec, dense_flow Flow, class Visit>
auto visited_flow(Exec& exec, const Flow& both, const extent& length, [[maybe_unused]] index_t room,
                  [[maybe_unused]] index_t positions, const Visit& visit) {
  if constexpr (Later::feeds_sink) {
    auto produce = [&exec, length, visit]<class Pending, class Writer>(const Pending& pending,
                                                                       const sink<Writer>& to) {
      visit(store_through<typename Pending::steps_type, Writer>{pending.steps, to});
      detail::finish_later(exec, to.limits, length);
    };
    using read = deferred_reader<typename Flow::value_type, decltype(produce)>;
    return both.template with_reader<Sized>(read{produce}, length, both.bounds);
  } else {
    const auto order = position_array::allocate(exec, room, positions);
    visit(list_origin{order});
    return detail::pick_items<Sized>(both, listed_position<position_array>{order}, length);
  }
}

/// `both`, whose origins are its positions, in the order of the merge.
template <any_execution Exec, dense_flow Flow, class Before, any_demand Later>
auto merged_flow(Exec& exec, const Flow& both, const extent& split, const Before& before,
                 const Later& /*later*/, const char* op) {
  const auto bounded = detail::with_host_bound(exec, both, op);
  const index_t n = bounded.length.bound;
  return detail::visited_flow<Flow::sized, Later>(exec, both, both.length, n, n,
                                                  [&exec, bounded, split, before](const auto& f) {
                                                    merge_items(exec, bounded, split, before, f);
                                                  });
}

/// Unsorted runs can give more items than a set has room for.
template <class F>
struct visit_within {
  F f;
  index_t room;

  template <class T>
  SLUICE_FN void operator()(const item<T>& in) const {
    if (in.position < room) f(in);
  }
};

/// What `Operation` keeps of `both`, whose origins are its positions.
template <set_operation Operation, any_execution Exec, dense_flow Flow, class Before,
          any_demand Later>
auto set_flow(Exec& exec, const Flow& both, const extent& split, const Before& before,
              const Later& /*later*/, const char* op) {
  const auto bounded = detail::with_host_bound(exec, both, op);
  const index_t n = bounded.length.bound;
  const auto plan = count_set<Operation>(exec, bounded, split, before);
  // Later checks that go by the bound must not depend on the data.
  const index_t bound = set_keeps<Operation>::second_alone ? both.length.bound : split.bound;
  const index_t room = min_index(bound, n);
  const extent length =
      detail::stored_length(exec, bound, length_after<length_up_to>{{n, plan.total}, {room}});
  return detail::visited_flow<false, Later>(
      exec, both, length, room, n,
      [&exec, bounded, split, before, plan, room]<class F>(const F& f) {
        visit_set<Operation>(exec, bounded, split, before, plan, visit_within<F>{f, room});
      });
}

}  // namespace sluice::detail::inline SLUICE_ABI
