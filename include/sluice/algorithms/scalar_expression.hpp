// Operators on a scalar give a placeholder expression, which reads it when the pipeline runs.
#pragma once

#include <sluice/algorithms/lengths.hpp>
#include <sluice/algorithms/value_ref.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class T>
concept any_scalar = is_scalar<std::remove_cvref_t<T>>;

/// What has a value on the device with no item: a scalar, or an expression of scalars.
template <class T>
concept device_value = any_scalar<T> || (closed_expression<std::remove_cvref_t<T>> &&
                                         has_scalar_operand<std::remove_cvref_t<T>>);

template <class T>
concept operand =
    any_scalar<T> || number<std::remove_cvref_t<T>> || std::is_enum_v<std::remove_cvref_t<T>> ||
    placeholder_expression<std::remove_cvref_t<T>>;

/// A scalar as an expression, and any other operand as it is.
template <operand T>
auto as_operand(T&& given) {
  if constexpr (any_scalar<T>) {
    const auto place = detail::as_value_ref(std::forward<T>(given), "scalar");
    place.cell->require_alive();
    place.cell->use_as_operand();
    return detail::operand_at(place.address);
  } else {
    return given;
  }
}

/// The value of a closed expression, as a function on the device.
template <closed_expression F, class Result = result_t<F, index_t>>
struct closed_value {
  callable<memory_space::device, F> f;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN Result operator()() const {
    return f.template whole<Result>(index_t{});  // short_circuit needs an argument to work on
  }
};

template <device_value T>
auto value_function(T&& given) {
  const auto f = detail::as_operand(std::forward<T>(given));
  return closed_value<std::remove_const_t<decltype(f)>>{{f}};
}

template <class Value>
struct checked_count {
  Value value;
  error_reporter negative;

  SLUICE_FN index_t operator()() const {
    const auto count = value();
    if constexpr (std::is_signed_v<decltype(count)>) {
      if (count < 0) negative.report(count);
      return max_index(count, 0);
    } else {
      const auto wrapped = static_cast<index_t>(count);
      return wrapped < 0 ? INT64_MAX : wrapped;
    }
  }
};

/// A copy of a count that only the device knows. A negative one is 0, and a fault.
template <any_execution Exec, std::invocable Value>
extent snapshot_count(Exec& exec, const Value& value, const char* op) {
  const error_info negative{error_kind::size, op, "the size {} is negative"};
  return detail::stored_length(exec, unbounded,
                               checked_count<Value>{value, exec.reporter(negative)});
}

template <device_value T>
auto count_function(T&& given) {
  const auto value = detail::value_function(std::forward<T>(given));
  constexpr bool is_integer = integer<decltype(value())>;
  static_assert(is_integer,
                "sluice: a count must be an integer; give a scalar<index_t>, for example.");
  return value;
}

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::detail::inline SLUICE_LIB::scalar_operators::inline SLUICE_ABI {

// NOLINTBEGIN(bugprone-macro-parentheses): OP is an operator
#define SLUICE_DETAIL_SCALAR_UNARY(OP)                \
  template <any_scalar A>                             \
  auto operator OP(A&& a) {                           \
    return OP detail::as_operand(std::forward<A>(a)); \
  }

// For two const lvalues, Thrust's operator would be a better match than the first of these.
#define SLUICE_DETAIL_SCALAR_BINARY(OP)                                                      \
  template <operand A, operand B>                                                            \
    requires(any_scalar<A> || any_scalar<B>)                                                 \
  auto operator OP(A&& a, B&& b) {                                                           \
    return detail::as_operand(std::forward<A>(a)) OP detail::as_operand(std::forward<B>(b)); \
  }                                                                                          \
  template <placeholder_expression F, class T>                                               \
  auto operator OP(const F& f, const scalar<T>& s) {                                         \
    return f OP detail::as_operand(s);                                                       \
  }                                                                                          \
  template <class T, placeholder_expression F>                                               \
  auto operator OP(const scalar<T>& s, const F& f) {                                         \
    return detail::as_operand(s) OP f;                                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

SLUICE_DETAIL_SCALAR_UNARY(+)
SLUICE_DETAIL_SCALAR_UNARY(-)
SLUICE_DETAIL_SCALAR_UNARY(!)
SLUICE_DETAIL_SCALAR_UNARY(~)
SLUICE_DETAIL_SCALAR_BINARY(+)
SLUICE_DETAIL_SCALAR_BINARY(-)
SLUICE_DETAIL_SCALAR_BINARY(*)
SLUICE_DETAIL_SCALAR_BINARY(/)
SLUICE_DETAIL_SCALAR_BINARY(%)
SLUICE_DETAIL_SCALAR_BINARY(<)
SLUICE_DETAIL_SCALAR_BINARY(<=)
SLUICE_DETAIL_SCALAR_BINARY(>)
SLUICE_DETAIL_SCALAR_BINARY(>=)
SLUICE_DETAIL_SCALAR_BINARY(==)
SLUICE_DETAIL_SCALAR_BINARY(!=)
SLUICE_DETAIL_SCALAR_BINARY(&&)
SLUICE_DETAIL_SCALAR_BINARY(||)
SLUICE_DETAIL_SCALAR_BINARY(&)
SLUICE_DETAIL_SCALAR_BINARY(|)
SLUICE_DETAIL_SCALAR_BINARY(^)
SLUICE_DETAIL_SCALAR_BINARY(<<)
SLUICE_DETAIL_SCALAR_BINARY(>>)

#undef SLUICE_DETAIL_SCALAR_UNARY
#undef SLUICE_DETAIL_SCALAR_BINARY

}  // namespace sluice::detail::inline SLUICE_LIB::scalar_operators::inline SLUICE_ABI
