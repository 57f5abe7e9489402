// Which types are keys of a hash table, and which of them compare with one another.
#pragma once

#include <sluice/base/numbers.hpp>

namespace sluice::detail::inline SLUICE_LIB {

/// The bytes of a key that are not padding, or 0 if it is no key.
template <class T, class Parts = as_tuple_t<T>>
inline constexpr std::size_t packed_bytes = number<T> || std::is_enum_v<T> ? sizeof(T) : 0;
template <>
inline constexpr std::size_t packed_bytes<long double> =
    limits_of<long double>::digits == 64 ? 10 : sizeof(long double);
template <class T, class... Ts>
inline constexpr std::size_t packed_bytes<T, cuda::std::tuple<Ts...>> =
    ((packed_bytes<Ts> != 0) && ...) ? (packed_bytes<Ts> + ... + 0) : 0;

template <class T>
concept hash_key = packed_bytes<T> != 0;

template <class A, class B, class PartsOfA = as_tuple_t<A>, class PartsOfB = as_tuple_t<B>>
inline constexpr bool keys_compare =
    std::is_same_v<A, B> || (std::integral<A> && std::integral<B>) || (floating<A> && floating<B>);
template <class A, class B, class... As, class... Bs>
  requires(sizeof...(As) == sizeof...(Bs))
inline constexpr bool keys_compare<A, B, cuda::std::tuple<As...>, cuda::std::tuple<Bs...>> =
    (keys_compare<As, Bs> && ...);

/// A key as words, which are equal if the keys tie.
template <std::size_t Words>
struct packed_key {
  std::uint32_t words[Words];  // NOLINT(modernize-avoid-c-arrays): for device code

  SLUICE_FN bool operator==(const packed_key& other) const {
    std::uint32_t differences = 0;
    for (std::size_t i = 0; i < Words; ++i) differences |= words[i] ^ other.words[i];
    return differences == 0;
  }
};

template <hash_key K>
using packed_key_t = packed_key<(packed_bytes<K> + 3) / 4>;

/// Whether a `Given` can be looked up among keys `K`. If not, this is the compile error.
template <class K, class Given = K>
constexpr bool check_hash_key() {
  constexpr bool are_keys = hash_key<K> && hash_key<Given>;
  static_assert(are_keys,
                "sluice: a key is a number, an enum, or a tuple or pair of those; give a key "
                "function that returns one, or transform the table to its keys.");
  static_assert(!are_keys || keys_compare<K, Given>,
                "sluice: integers compare only with integers, floating keys with floating ones, "
                "an enum with itself, and a tuple with a like tuple; cast<T>() one side, or give a "
                "key function such as _1.");
  return are_keys && keys_compare<K, Given>;
}

}  // namespace sluice::detail::inline SLUICE_LIB
