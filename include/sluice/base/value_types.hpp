// Facts about item types: tuples, pairs and storage.
#pragma once

#include <concepts>
#include <cstddef>
#include <cuda/std/tuple>
#include <cuda/std/utility>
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

/// A pair as the tuple that it stands for. Any other type is itself.
template <class T>
struct as_tuple : std::type_identity<T> {};
template <class A, class B>
struct as_tuple<std::pair<A, B>>
    : std::type_identity<cuda::std::tuple<value_of_t<A>, value_of_t<B>>> {};
template <class A, class B>
struct as_tuple<cuda::std::pair<A, B>> : as_tuple<std::pair<A, B>> {};

template <class T>
using as_tuple_t = typename as_tuple<T>::type;

template <class T>
concept pair_value = !is_tuple<T> && is_tuple<as_tuple_t<T>>;

/// Element `I` of a tuple or a pair.
template <std::size_t I, class T>
SLUICE_FN const auto& element_of(const T& whole) {
  if constexpr (is_tuple<T>) {
    return cuda::std::get<I>(whole);
  } else if constexpr (I == 0) {
    return whole.first;
  } else {
    return whole.second;
  }
}

/// Room for one `T`, which need not have a default constructor.
template <class T>
union slot {
  T value;

  SLUICE_FN slot() {}  // NOLINT(modernize-use-equals-default): that would be deleted
  SLUICE_FN void fill(const T& with) { ::new (static_cast<void*>(&value)) T(with); }
};

}  // namespace sluice::detail::inline SLUICE_LIB
