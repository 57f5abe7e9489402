// What min, max, argmin, argmax and first share: the earliest item that no other comes before.
#pragma once

#include <cuda/std/optional>
#include <sluice/algorithms/reduce/reduction.hpp>
#include <sluice/base/convert.hpp>
#include <sluice/functional/key_traits.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// The states below hold the best item so far, and no more of it than the result needs. A
/// default one holds none, and loses to any other.
template <class Order, class T>
struct extremum_state {
  using order = Order;
  using answer_type = T;

  // Any other type has no last value to stand in for "none".
  std::conditional_t<number<T>, T, cuda::std::optional<T>> value = no_value();
  index_t position = unbounded;

  SLUICE_FN static extremum_state of(const T& value, index_t position) { return {value, position}; }
  /// For a part of a sequence, whose number then breaks ties.
  SLUICE_FN void renumber(index_t part) { position = found() ? part : unbounded; }
  [[nodiscard]] SLUICE_FN bool found() const { return position != unbounded; }

  [[nodiscard]] SLUICE_FN T answer() const {
    if constexpr (number<T>) {
      return value;
    } else {
      return *value;
    }
  }

  [[nodiscard]] SLUICE_FN bool beats(const extremum_state& other) const {
    const Order before;
    const bool earlier = position < other.position;
    if constexpr (number<T>) {
      const bool ahead = before(value, other.value);
      const bool level_or_ahead = !before(other.value, value);
      return ahead | (earlier & level_or_ahead);  // no branches
    } else {
      if (!found() || !other.found()) return earlier;
      return earlier ? !before(*other.value, *value) : before(*value, *other.value);
    }
  }

  [[nodiscard]] SLUICE_FN bool beats_earlier(const extremum_state& other) const
    requires number<T>
  {
    const bool unopposed = !other.found();
    const bool ahead = Order{}(value, other.value);
    return unopposed | ahead;
  }

  SLUICE_FN static auto no_value() {
    if constexpr (number<T>) {
      return detail::last_in_order<Order::way, T>();
    } else {
      return cuda::std::optional<T>();
    }
  }
};

template <class Order, class T>
struct arg_extremum_state {
  using order = Order;
  using answer_type = index_t;

  extremum_state<Order, T> held;
  index_t origin = unbounded;  // as the position is, so that they can often share a register

  SLUICE_FN static arg_extremum_state of(const T& value, index_t position, index_t origin) {
    return {extremum_state<Order, T>::of(value, position), origin};
  }
  SLUICE_FN void renumber(index_t part) { held.renumber(part); }
  [[nodiscard]] SLUICE_FN bool found() const { return held.found(); }
  [[nodiscard]] SLUICE_FN index_t answer() const { return origin; }
  [[nodiscard]] SLUICE_FN bool beats(const arg_extremum_state& other) const {
    return held.beats(other.held);
  }
  [[nodiscard]] SLUICE_FN bool beats_earlier(const arg_extremum_state& other) const
    requires number<T>
  {
    return held.beats_earlier(other.held);
  }
};

/// Equal integers cannot be told apart, so they need no position.
template <class Order, std::integral T>
struct integer_extremum_state {
  using order = Order;
  using answer_type = T;

  T value = detail::last_in_order<Order::way, T>();
  T is_item = 0;  // a T, to leave no padding

  SLUICE_FN static integer_extremum_state of(const T& value) { return {value, 1}; }
  [[nodiscard]] SLUICE_FN bool found() const { return is_item != 0; }
  [[nodiscard]] SLUICE_FN T answer() const { return value; }
  [[nodiscard]] SLUICE_FN bool beats(const integer_extremum_state& other) const {
    const bool unopposed = !other.found();
    const bool ahead = Order{}(value, other.value);
    return unopposed | ahead;
  }
};

/// Every pair ties, so the earliest item wins.
struct no_order {
  static constexpr direction way = direction::ascending;

  template <class T>
  SLUICE_FN bool operator()(const T& /*a*/, const T& /*b*/) const {
    return false;
  }
};

/// In place of a fallback: the result is optional.
struct no_fallback {};

template <class State, class... Parts>
concept made_of = requires(const Parts&... parts) { State::of(parts...); };

template <class T, class State, class Fallback>
struct extremum_reducer {
  using state = State;
  using answer = typename State::answer_type;
  static constexpr bool is_optional = std::is_same_v<Fallback, no_fallback>;
  using result = std::conditional_t<is_optional, cuda::std::optional<answer>, answer>;

  static constexpr bool is_mistaken = !is_optional &&
                                      !std::is_constructible_v<answer, const Fallback&> &&
                                      !(is_tuple<answer> && is_tuple<Fallback>);
  static constexpr bool is_builtin = all_arithmetic<T>;
  Fallback fallback;

  [[nodiscard]] SLUICE_FN static state identity() { return {}; }
  template <std::same_as<index_t>... Place>
    requires made_of<State, T, Place...>
  [[nodiscard]] SLUICE_FN static state lift(const T& value, Place... place) {
    return state::of(value, place...);
  }
  [[nodiscard]] SLUICE_FN static state combine(const state& a, const state& b) {
    if (b.beats(a)) return b;
    return a;
  }
  [[nodiscard]] SLUICE_FN static bool prefers(const T& later, const T& earlier)
    requires number<T>
  {
    return typename State::order{}(later, earlier);
  }
  [[nodiscard]] SLUICE_FN static auto rank_of([[maybe_unused]] const T& value)
    requires std::same_as<typename State::order, no_order> || (number<T> && radix_key<T>)
  {
    if constexpr (std::is_same_v<typename State::order, no_order>) {
      return 0U;
    } else {
      return radix_order<T, State::order::way>::sort_bits(value);
    }
  }
  [[nodiscard]] SLUICE_FN static state extend(const state& total, const state& later)
    requires requires { later.beats_earlier(total); }
  {
    if (later.beats_earlier(total)) return later;
    return total;
  }
  [[nodiscard]] SLUICE_FN result finish(const state& best) const {
    if (best.found()) return best.answer();
    if constexpr (is_optional) {
      return cuda::std::nullopt;
    } else if constexpr (is_mistaken) {
      __builtin_unreachable();
    } else {
      return detail::convert<answer>(fallback);
    }
  }
};

template <class T, class Fallback>
struct first_reducer : extremum_reducer<T, extremum_state<no_order, T>, Fallback> {
  [[nodiscard]] SLUICE_FN static bool is_final(const extremum_state<no_order, T>& earliest) {
    return earliest.found();
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  template <reader Items>
  [[nodiscard]] SLUICE_FN extremum_state<no_order, T> whole(Items items, index_t length) const {
    return length > 0 ? detail::lift_item(*this, items(0)) : this->identity();
  }
};

template <class Reducer>
Reducer with_checked_fallback(const Reducer& fold) {
  static_assert(!Reducer::is_mistaken,
                "sluice: this argument is the result for no items, not a function; write "
                "where(pred) | first(), transform(key) | argmin(), or top_k(1, key).");
  return fold;
}

/// The base of the reductions that give the best item.
template <class Order, class Fallback>
struct extremum_reduction {
  static constexpr part_traits traits{};

  Fallback fallback;

  template <memory_space Space, class T>
  [[nodiscard]] auto reducer_for() const {
    if constexpr (std::integral<T>) {
      return detail::with_checked_fallback(
          extremum_reducer<T, integer_extremum_state<Order, T>, Fallback>{fallback});
    } else {
      return detail::with_checked_fallback(
          extremum_reducer<T, extremum_state<Order, T>, Fallback>{fallback});
    }
  }

  template <any_flow Flow>
  [[nodiscard]] auto bounds(const Flow& in) const {
    return in.bounds;
  }
};

/// The base of the reductions that give its origin.
template <class Order, class Fallback>
struct arg_extremum_reduction {
  static constexpr part_traits traits{.uses_origins = true};

  Fallback fallback;

  template <memory_space Space, class T>
  [[nodiscard]] auto reducer_for() const {
    return detail::with_checked_fallback(
        extremum_reducer<T, arg_extremum_state<Order, T>, Fallback>{fallback});
  }

  template <any_flow Flow>
  [[nodiscard]] index_bounds<index_t> bounds(const Flow& in) const {
    return index_bounds<index_t>{in.origins.largest()};
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
