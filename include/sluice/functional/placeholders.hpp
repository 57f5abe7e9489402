// Looks inside Thrust's placeholder expressions, whose types Thrust does not document.
#pragma once

#include <thrust/functional.h>
#include <sluice/functional/scalar_operand.hpp>

#include <cuda/std/functional>
#include <sluice/base/value_types.hpp>

namespace sluice::detail::inline SLUICE_ABI {

namespace expression = thrust::detail::functional;

template <class F>
concept placeholder_expression = expression::is_actor<F>::value;

/// Whether a placeholder expression names an argument past the first `Given`.
template <class Node, std::size_t Given>
inline constexpr bool reads_past = false;
template <unsigned Position, std::size_t Given>
inline constexpr bool reads_past<expression::argument<Position>, Given> = Position >= Given;
template <template <class...> class Node, class... Children, std::size_t Given>
inline constexpr bool reads_past<Node<Children...>, Given> = (reads_past<Children, Given> || ...);

/// An expression of scalars and numbers, which has a value with no item.
template <class F>
concept closed_expression = placeholder_expression<F> && !reads_past<F, 0>;

template <class T>
expression::actor<scalar_operand<T>> operand_at(const T* address) {
  return {scalar_operand<T>{{}, address}};
}

/// Whether an expression uses one of the functors `Ops`.
template <class Node, class... Ops>
inline constexpr bool uses_any = one_of<Node, Ops...>;
template <template <class...> class Node, class... Children, class... Ops>
inline constexpr bool uses_any<Node<Children...>, Ops...> =
    one_of<Node<Children...>, Ops...> || (uses_any<Children, Ops...> || ...);

/// It may rely on && or || to skip a division.
template <class F>
concept guards_division =
    placeholder_expression<F> && uses_any<F, cuda::std::logical_and<>, cuda::std::logical_or<>> &&
    uses_any<F, cuda::std::divides<>, cuda::std::modulus<>>;

/// An expression in `_1` alone, which cannot be meant as a function of two items.
template <class F>
concept ignores_second = placeholder_expression<F> && !reads_past<F, 1>;

/// `_1 < 5` and its kin: on numbers, nobody can tell how often they run.
template <class Pred>
inline constexpr bool compares_with_number = false;
template <one_of<cuda::std::less<>, cuda::std::less_equal<>, cuda::std::greater<>,
                 cuda::std::greater_equal<>, cuda::std::equal_to<>, cuda::std::not_equal_to<>>
              Op,
          template <class> class Leaf, class T>
inline constexpr bool compares_with_number<expression::actor<expression::composite<
    expression::operator_adaptor<Op>, expression::actor<expression::argument<0>>,
    expression::actor<Leaf<T>>>>> = std::is_arithmetic_v<T>;

}  // namespace sluice::detail::inline SLUICE_ABI
