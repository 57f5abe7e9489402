// What the reduce primitives take.
#pragma once

#include <cuda/std/optional>
#include <sluice/base/convert.hpp>
#include <sluice/flow/reader.hpp>
#include <sluice/functional/op_traits.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Folds items into a `state`, in any order unless it has `in_order = true`. `identity()` gives the
/// state of no items, and `combine` must not show that to a user's function. The state of one item
/// comes from `lift(value)`, `lift(value, position)` or `lift(value, position, origin)`.
template <class R>
concept reducer = requires(const R& r, const typename R::state& state) {
  { r.identity() } -> std::same_as<typename R::state>;
  { r.combine(state, state) } -> std::same_as<typename R::state>;
  { r.finish(state) } -> std::same_as<typename R::result>;
};

template <class R>
concept ordered_reducer = reducer<R> && R::in_order;

/// `is_final(state)` says that no item at a later position can change the result.
template <class R>
concept stopping_reducer = reducer<R> && requires(const R& r, const typename R::state& state) {
  { r.is_final(state) } -> std::same_as<bool>;
};

/// Its states are numbers that start at zero, and `combine` adds them.
template <class R>
concept sum_reducer = reducer<R> && R::is_sum;

/// Its `lift` calls a user's predicate, and so must not see an item twice.
template <class R>
concept filtering_reducer = reducer<R> && R::filters;

/// Its state is that of one item. `prefers(later, earlier)` says whether the later one wins, so
/// that only the winner among several need be lifted.
template <class R, class T>
concept picking_reducer = reducer<R> && requires(const T& value) {
  { R::prefers(value, value) } -> std::same_as<bool>;
};

template <class R, class T>
concept lifts_origins = requires(const R& r, const T& value, index_t i) { r.lift(value, i, i); };

SLUICE_DETAIL_MAY_CALL_HOST
template <reducer Reducer, class T>
SLUICE_FN typename Reducer::state lift_item(const Reducer& fold, const item<T>& in) {
  if constexpr (lifts_origins<Reducer, T>) {
    return fold.lift(in.value, in.position, in.origin);
  } else if constexpr (requires { fold.lift(in.value, in.position); }) {
    return fold.lift(in.value, in.position);
  } else {
    return fold.lift(in.value);
  }
}

/// Not a lambda: nvcc refuses a host lambda as the `next` of a SLUICE_FN step.
template <reducer Reducer>
struct lift_into {
  const Reducer* fold;
  typename Reducer::state* state;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN void operator()(const item<T>& in) const {
    *state = detail::lift_item(*fold, in);
  }
};

/// The state of what survives `steps` of an item.
template <class Steps, reducer Reducer, class T>
SLUICE_FN typename Reducer::state lift_survivor(const Steps& steps, const Reducer& fold,
                                                const item<T>& in) {
  auto state = fold.identity();
  steps.visit(in, lift_into<Reducer>{&fold, &state});
  return state;
}

template <reducer Reducer>
struct combine_states {
  using state = typename Reducer::state;

  Reducer fold;

  SLUICE_FN state operator()(const state& a, const state& b) const { return fold.combine(a, b); }
};

/// `combine`, where the items of `later` all have higher positions. A reducer that compares
/// positions can save that with an `extend` of its own.
SLUICE_DETAIL_MAY_CALL_HOST
template <reducer Reducer>
SLUICE_FN typename Reducer::state extend(const Reducer& fold, const typename Reducer::state& total,
                                         const typename Reducer::state& later) {
  if constexpr (requires { fold.extend(total, later); }) {
    return fold.extend(total, later);
  } else {
    return fold.combine(total, later);
  }
}

SLUICE_DETAIL_MAY_CALL_HOST
template <reducer Reducer, class Out>
SLUICE_FN void write_result(const Reducer& fold, const typename Reducer::state& total, Out* out) {
  ::new (static_cast<void*>(out)) Out(detail::convert<Out>(fold.finish(total)));
}

/// Combines items, as `T`, with a commutative `op` that has an identity.
template <class T, class Op>
struct monoid_reducer {
  using state = T;
  using result = T;
  static constexpr bool is_builtin = builtin_for<Op, T>;
  static constexpr bool is_sum = number<T> && op_kind_of<Op, T> == op_kind::plus;
  Op op;

  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN static state identity() { return Op::template identity<T>(); }
  SLUICE_DETAIL_MAY_CALL_HOST
  template <class Value>
  [[nodiscard]] SLUICE_FN static state lift(const Value& value) {
    return detail::convert<T>(value);
  }
  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN state combine(const state& a, const state& b) const { return op(a, b); }
  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN static result finish(const state& total) { return total; }
};

/// The same for an `op` with no known identity: the state of no items is empty, and has no result.
template <class T, class Op, bool InOrder>
struct optional_reducer {
  using state = cuda::std::optional<T>;
  using result = T;
  static constexpr bool in_order = InOrder;
  Op op;

  [[nodiscard]] SLUICE_FN static state identity() { return {}; }
  SLUICE_DETAIL_MAY_CALL_HOST
  template <class Value>
  [[nodiscard]] SLUICE_FN static state lift(const Value& value) {
    return detail::convert<T>(value);
  }
  [[nodiscard]] SLUICE_FN state combine(const state& a, const state& b) const {
    if (!a) return b;
    if (!b) return a;
    return op(*a, *b);
  }
  [[nodiscard]] SLUICE_FN static result finish(const state& total) { return *total; }
};

/// The reducer of totals `T` under any spelling of an `op`. `InOrder` says that a user's need not
/// be commutative.
template <memory_space Space, class T, bool InOrder, class Op>
auto reducer_of(const Op& op) {
  auto bound = detail::bind_op<Space, T>(op);
  if constexpr (builtin_for<Op, T>) {
    return monoid_reducer<T, decltype(bound)>{bound};
  } else {
    return optional_reducer<T, decltype(bound), InOrder>{bound};
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
