// Converts an item to the type of its destination.
#pragma once

#include <sluice/base/value_types.hpp>

namespace sluice::detail::inline SLUICE_LIB {

struct any_member {
  template <class T>
  operator T() const;  // NOLINT(google-explicit-constructor)
};

template <class T, class Indices>
inline constexpr bool takes_members = false;
template <class T, std::size_t... Is>
inline constexpr bool takes_members<T, std::index_sequence<Is...>> =
    requires { T{(static_cast<void>(Is), any_member{})...}; };

inline constexpr std::size_t most_members = 8;

template <class T, std::size_t N>
concept aggregate_of = std::is_class_v<T> && std::is_aggregate_v<T> && N >= 1 &&
                       N <= most_members && takes_members<T, std::make_index_sequence<N>> &&
                       !takes_members<T, std::make_index_sequence<N + 1>>;

template <class... Ts>
std::type_identity<cuda::std::tuple<value_of_t<Ts>...>> types_of(const Ts&... /*members*/) {
  return {};
}

// NOLINTBEGIN(bugprone-macro-parentheses): names
#define SLUICE_DETAIL_MEMBERS(N, ...)             \
  template <std::size_t Count, aggregate_of<N> T> \
    requires(Count == N)                          \
  auto members_of(const T& whole) {               \
    const auto& [__VA_ARGS__] = whole;            \
    return detail::types_of(__VA_ARGS__);         \
  }
// NOLINTEND(bugprone-macro-parentheses)
SLUICE_DETAIL_MEMBERS(1, a)
SLUICE_DETAIL_MEMBERS(2, a, b)
SLUICE_DETAIL_MEMBERS(3, a, b, c)
SLUICE_DETAIL_MEMBERS(4, a, b, c, d)
SLUICE_DETAIL_MEMBERS(5, a, b, c, d, e)
SLUICE_DETAIL_MEMBERS(6, a, b, c, d, e, f)
SLUICE_DETAIL_MEMBERS(7, a, b, c, d, e, f, g)
SLUICE_DETAIL_MEMBERS(8, a, b, c, d, e, f, g, h)
#undef SLUICE_DETAIL_MEMBERS

template <class To, class From>
concept casts_to = requires(const From& from) { static_cast<To>(from); };

/// The tuple of the elements of `To` that those of a tuple `From` are stored in. Else `To` itself.
template <class To, class From>
struct stored_elements : std::type_identity<To> {};
template <pair_value To, class A, class B>
struct stored_elements<To, cuda::std::tuple<A, B>> : as_tuple<To> {};
template <class To, class... Ts>
  requires aggregate_of<To, sizeof...(Ts)> && (!casts_to<To, cuda::std::tuple<Ts...>>)
struct stored_elements<To, cuda::std::tuple<Ts...>>
    : decltype(detail::members_of<sizeof...(Ts)>(std::declval<const To&>())) {};

/// `stored_elements`, at every depth.
template <class To, class From, class Elements = typename stored_elements<To, From>::type>
struct stored_as : std::type_identity<To> {};
template <class To, class... Froms, class... Tos>
  requires(sizeof...(Tos) == sizeof...(Froms))
struct stored_as<To, cuda::std::tuple<Froms...>, cuda::std::tuple<Tos...>>
    : std::type_identity<cuda::std::tuple<typename stored_as<Tos, Froms>::type...>> {};

template <class To, class From>
using stored_as_t = typename stored_as<To, From>::type;

template <class To, class From>
SLUICE_FN To convert(const From& from);

SLUICE_DETAIL_MAY_CALL_HOST
template <class To, tuple_value Elements, class From, std::size_t... Is>
SLUICE_FN To convert_elements(const From& from, std::index_sequence<Is...> /*elements*/) {
  return To{
      detail::convert<cuda::std::tuple_element_t<Is, Elements>>(detail::element_of<Is>(from))...};
}

/// `static_cast`. A tuple goes element by element into a tuple, and also into a pair or an
/// aggregate that it cannot be cast to.
SLUICE_DETAIL_MAY_CALL_HOST
template <class To, class From>
SLUICE_FN To convert(const From& from) {
  using given = as_tuple_t<From>;
  using elements = typename stored_elements<To, given>::type;
  if constexpr (std::is_same_v<To, From> || !is_tuple<elements> || !is_tuple<given>) {
    return static_cast<To>(from);
  } else if constexpr (!is_tuple<To> && casts_to<To, From>) {
    return static_cast<To>(from);
  } else {
    static_assert(cuda::std::tuple_size_v<elements> == cuda::std::tuple_size_v<given>,
                  "sluice: these tuples differ in length; transform the items to fit first.");
    return detail::convert_elements<To, elements>(
        from, std::make_index_sequence<cuda::std::tuple_size_v<elements>>{});
  }
}

}  // namespace sluice::detail::inline SLUICE_LIB
