// The one description of an `op`: which built-in operation it is, however it is spelt.
#pragma once

#include <cuda/functional>
#include <cuda/std/functional>
#include <functional>
#include <sluice/functional/callable.hpp>
#include <sluice/functional/totals.hpp>

namespace sluice::detail::inline SLUICE_ABI {

enum class op_kind : std::uint8_t {
  user,
  plus,
  multiplies,
  minimum,
  maximum,
  bit_and,
  bit_or,
  bit_xor
};

template <class T>
inline constexpr bool has_plus = requires(const T& term) { term + term; };
template <class... Ts>
inline constexpr bool has_plus<cuda::std::tuple<Ts...>> = (has_plus<Ts> && ...);

template <class T>
constexpr void check_addable() {
  static_assert(has_plus<T>,
                "sluice: these items have no operator+; define one, transform them to a tuple, or "
                "give an op, as in reduce(init, op).");
}

/// Signed sums wrap, as on the GPU. The terms after a fault can be anything.
template <std::signed_integral T>
SLUICE_FN T wrapping_sum(T a, T b) {
  using bits = std::make_unsigned_t<T>;
  return static_cast<T>(static_cast<bits>(a) + static_cast<bits>(b));
}

/// The `op` when none is given. It adds tuples by element, and its sums start from zero.
struct default_plus {
  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN static T identity() {
    return T{};
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN T operator()(const T& a, const T& b) const {
    if constexpr (is_tuple<T>) {
      return by_element(a, b, std::make_index_sequence<cuda::std::tuple_size_v<T>>{});
    } else if constexpr (!has_plus<T>) {
      __builtin_unreachable();  // check_addable has said so
    } else if constexpr (std::signed_integral<T>) {
      return detail::wrapping_sum(a, b);
    } else {
      return static_cast<T>(a + b);
    }
  }

 private:
  template <class T, std::size_t... Is>
  SLUICE_FN T by_element(const T& a, const T& b, std::index_sequence<Is...> /*elements*/) const {
    return T((*this)(cuda::std::get<Is>(a), cuda::std::get<Is>(b))...);
  }
};

/// What every spelling of a built-in operation becomes. Minimum and maximum take NaN only when
/// nothing else is left, which makes them associative.
template <op_kind Kind>
struct builtin_op {
  template <number T>
  SLUICE_FN static T identity() {
    if constexpr (Kind == op_kind::minimum || Kind == op_kind::maximum) {
      return last_in_order<Kind == op_kind::minimum ? direction::ascending : direction::descending,
                           T>();
    } else if constexpr (Kind == op_kind::plus && floating<T>) {
      return -T{0};  // 0.0 would turn a sum of -0.0 positive
    } else {
      return static_cast<T>(Kind == op_kind::multiplies ? 1 : (Kind == op_kind::bit_and ? -1 : 0));
    }
  }

  template <number T>
  SLUICE_FN T operator()(const T& a, const T& b) const {
    const auto x = static_cast<comparable_t<T>>(a);
    const auto y = static_cast<comparable_t<T>>(b);
    if constexpr (Kind == op_kind::minimum) return x < y || detail::is_nan(y) ? a : b;
    if constexpr (Kind == op_kind::maximum) return x < y || detail::is_nan(x) ? b : a;
    if constexpr (Kind == op_kind::plus) return static_cast<T>(default_plus{}(x, y));
    if constexpr (Kind == op_kind::multiplies)
      return static_cast<T>(cuda::std::multiplies<>{}(x, y));
    if constexpr (Kind == op_kind::bit_and) return static_cast<T>(x & y);
    if constexpr (Kind == op_kind::bit_or) return static_cast<T>(x | y);
    if constexpr (Kind == op_kind::bit_xor) return static_cast<T>(x ^ y);
    __builtin_unreachable();
  }
};

/// `Op` is one of the functors, untyped or for `T`, or a bound `builtin_op`. Thrust's functors are
/// libcu++'s. One for another type converts its operands, and so counts as a user's.
template <class Op, class T, op_kind Kind, template <class> class... Functors>
concept spells = one_of<Op, builtin_op<Kind>, Functors<void>..., Functors<T>...>;

template <class Op, class T>
consteval op_kind find_op_kind() {
  if constexpr (std::is_same_v<Op, default_plus>) {
    return all_arithmetic<T> ? op_kind::plus : op_kind::user;
  } else if constexpr (number<T>) {
    if (spells<Op, T, op_kind::minimum, cuda::minimum>) return op_kind::minimum;
    if (spells<Op, T, op_kind::maximum, cuda::maximum>) return op_kind::maximum;
    if (half_float<T>) return op_kind::user;  // their arithmetic is that of CUDA's headers
    if (spells<Op, T, op_kind::plus, std::plus, cuda::std::plus> ||
        one_of<Op, decltype(_1 + _2), decltype(_2 + _1)>)
      return op_kind::plus;
    if (spells<Op, T, op_kind::multiplies, std::multiplies, cuda::std::multiplies> ||
        one_of<Op, decltype(_1 * _2), decltype(_2 * _1)>)
      return op_kind::multiplies;
    if (!std::integral<T>) return op_kind::user;
    if (spells<Op, T, op_kind::bit_and, std::bit_and, cuda::std::bit_and> ||
        one_of<Op, decltype(_1 & _2), decltype(_2 & _1)>)
      return op_kind::bit_and;
    if (spells<Op, T, op_kind::bit_or, std::bit_or, cuda::std::bit_or> ||
        one_of<Op, decltype(_1 | _2), decltype(_2 | _1)>)
      return op_kind::bit_or;
    if (spells<Op, T, op_kind::bit_xor, std::bit_xor, cuda::std::bit_xor> ||
        one_of<Op, decltype(_1 ^ _2), decltype(_2 ^ _1)>)
      return op_kind::bit_xor;
  }
  return op_kind::user;
}

/// What `Op` does to two totals `T`.
template <class Op, class T>
inline constexpr op_kind op_kind_of = find_op_kind<Op, T>();

/// It is commutative, has an identity, and runs no code of a user's, so it may see padding.
template <class Op, class T>
concept builtin_for = op_kind_of<Op, T> != op_kind::user;

template <class Op>
inline constexpr bool widens = std::is_same_v<Op, default_plus>;

/// The type in which `Op` combines items `T`.
template <class Op, class T>
using total_t = std::conditional_t<widens<Op>, widened_t<T>, T>;

/// `op` as a function from two `T` to a `T`, for a primitive.
template <memory_space Space, class T, class Op>
auto bind_op([[maybe_unused]] const Op& op) {
  static_assert(!ignores_second<Op> || std::is_same_v<Op, std::remove_const_t<decltype(_1)>>,
                "sluice: an op combines two items, and this one never uses _2; write it with _1 "
                "and _2, and put any change of one item in a transform before it.");
  if constexpr (std::is_same_v<Op, default_plus>) {
    detail::check_addable<T>();
    return op;
  } else if constexpr (builtin_for<Op, T>) {
    return builtin_op<op_kind_of<Op, T>>{};
  } else {
    return binary_function<Space, Op, T>{{op}};
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
