// Facts about item types: tuples, conversions and storage.
#pragma once

#include <concepts>
#include <cstddef>
#include <cuda/std/tuple>
#include <new>
#include <sluice/base/config.hpp>
#include <type_traits>
#include <utility>

namespace sluice::detail::inline SLUICE_LIB {

/// A type that may live in uninitialised memory and be copied as bytes. This is looser than
/// "trivially copyable", which tuples are not.
template <class T>
concept plain_data =
    std::is_object_v<T> && std::is_copy_constructible_v<T> && std::is_trivially_destructible_v<T>;

/// Cheaper to move along than to look up afterwards.
template <class T>
concept light_value = plain_data<T> && std::is_default_constructible_v<T> &&
                      std::is_copy_assignable_v<T> && sizeof(T) <= 16;

template <class T>
inline constexpr bool is_tuple = false;
template <class... Ts>
inline constexpr bool is_tuple<cuda::std::tuple<Ts...>> = true;

template <class T>
concept tuple_value = is_tuple<T>;

template <class T, class... Ts>
concept one_of = (std::is_same_v<T, Ts> || ...);

/// False, but only once a template is instantiated.
template <class...>
inline constexpr bool never = false;

template <class T>
struct owned_value {
  using type = T;
};
template <class... Ts>
struct owned_value<cuda::std::tuple<Ts...>> {
  using type = cuda::std::tuple<typename owned_value<std::remove_cvref_t<Ts>>::type...>;
};

/// Items are values: this drops references, inside tuples too.
template <class T>
using value_of_t = typename owned_value<std::remove_cvref_t<T>>::type;

/// Room for one `T`, which need not have a default constructor.
template <class T>
union slot {
  T value;

  SLUICE_FN slot() {}  // NOLINT(modernize-use-equals-default): that would be deleted
  SLUICE_FN void fill(const T& with) { ::new (static_cast<void*>(&value)) T(with); }
};

template <class To, class From>
SLUICE_FN To convert(const From& from);

template <class To, class From, std::size_t... Is>
SLUICE_FN To convert_elements(const From& from, std::index_sequence<Is...> /*elements*/) {
  return To(detail::convert<cuda::std::tuple_element_t<Is, To>>(cuda::std::get<Is>(from))...);
}

/// `static_cast`, element by element for tuples.
SLUICE_DETAIL_MAY_CALL_HOST
template <class To, class From>
SLUICE_FN To convert(const From& from) {
  if constexpr (is_tuple<To> && is_tuple<From> && !std::is_same_v<To, From>) {
    static_assert(cuda::std::tuple_size_v<To> == cuda::std::tuple_size_v<From>,
                  "sluice: these tuples differ in length; transform the items to fit first.");
    return detail::convert_elements<To>(from,
                                        std::make_index_sequence<cuda::std::tuple_size_v<To>>{});
  } else {
    return static_cast<To>(from);
  }
}

}  // namespace sluice::detail::inline SLUICE_LIB
