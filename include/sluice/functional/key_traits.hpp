// The one description of a key: which types map to unsigned integers in the standard order, and
// how.
#pragma once

#include <cuda/std/limits>
#include <sluice/functional/order.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// An enum for which the user has declared no comparison. Built-in ones cannot be called by name.
template <class T>
concept plain_enum = std::is_enum_v<T> && !requires(T key) {
  operator<(key, key);
} && !requires(T key) { operator>(key, key); } && !requires(T key) { operator<=>(key, key); };

/// The bytes that a key's order depends on, or 0 if only its `operator<` knows.
template <class T>
inline constexpr std::size_t key_bytes = number<T> || plain_enum<T> ? sizeof(T) : 0;
template <class... Ts>
inline constexpr std::size_t key_bytes<cuda::std::tuple<Ts...>> =
    ((key_bytes<Ts> != 0) && ...) ? (key_bytes<Ts> + ... + 0) : 0;

template <pair_value T>
inline constexpr std::size_t key_bytes<T> = key_bytes<as_tuple_t<T>>;

template <class T>
concept radix_key = key_bytes<T> != 0 && key_bytes<T> <= sizeof(std::uint64_t);

/// A key whose sort bits hold all of it. Those of a float lose the sign of zero.
template <class T>
inline constexpr bool is_reversible_key = std::integral<T> || plain_enum<T>;
template <class... Ts>
inline constexpr bool is_reversible_key<cuda::std::tuple<Ts...>> = (is_reversible_key<Ts> && ...);

template <radix_key T, direction Direction>
struct radix_order {
  using key_type = T;
  using bits = word_t<key_bytes<T>>;
  static constexpr bool is_descending = Direction == direction::descending;
  static constexpr bool is_signed =
      std::is_signed_v<typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>,
                                                   std::type_identity<T>>::type>;

  /// Less for a key that comes earlier, and equal for keys that tie. The two processors may give
  /// different bits for one key.
  SLUICE_FN static bits sort_bits(const T& key) {
    if constexpr (is_tuple<as_tuple_t<T>>) {
      return from_element<0, key_bytes<T>>(key);
    } else {
      return of_raw(detail::bits_of<bits>(key));
    }
  }

  /// The same, from the bytes of a key that is no tuple.
  SLUICE_FN static bits of_raw(bits raw) {
    if constexpr (!floating<T>) {
      return static_cast<bits>(raw ^ integer_flips());
    } else {
#if defined(__CUDA_ARCH__)
      if constexpr (sizeof(T) <= sizeof(float)) {
        const auto own = static_cast<std::make_signed_t<bits>>(canonical(raw));
        return static_cast<bits>(own ^ ((own >> ((8 * sizeof(T)) - 1)) | top));
      }
#endif
      const auto magnitude = static_cast<bits>(raw & ~top);
      if (magnitude > infinity()) return ones;
      return static_cast<bits>((raw >= top) == is_descending ? top + magnitude : top - magnitude);
    }
  }

  /// Undoes `sort_bits`.
  SLUICE_FN static T key_of(bits sorted)
    requires is_reversible_key<T>
  {
    if constexpr (is_tuple<T>) {
      return elements_of(sorted, std::make_index_sequence<cuda::std::tuple_size_v<T>>{});
    } else {
      return static_cast<T>(static_cast<bits>(sorted ^ integer_flips()));
    }
  }

  /// The bytes of a key, not a tuple, that nothing comes after.
  SLUICE_FN static constexpr bits last_raw() {
    return static_cast<bits>(floating<T> ? ones - top : ones ^ integer_flips());
  }

 private:
  static constexpr bits ones = cuda::std::numeric_limits<bits>::max();
  static constexpr bits top = ones - (ones >> 1);

  SLUICE_FN static constexpr bits integer_flips() {
    return static_cast<bits>((is_signed ? top : 0) ^ (is_descending ? ones : 0));
  }

  SLUICE_FN static constexpr bits infinity() {
    constexpr int exponent_bits = std::is_same_v<T, __half> ? 5 : (sizeof(T) == 8 ? 11 : 8);
    return static_cast<bits>(top - (top >> exponent_bits));
  }

  template <std::size_t I, std::size_t BytesLeft>
  SLUICE_FN static bits from_element([[maybe_unused]] const T& key) {
    if constexpr (BytesLeft == 0) {
      return 0;
    } else {
      using element = cuda::std::tuple_element_t<I, as_tuple_t<T>>;
      constexpr std::size_t rest = BytesLeft - key_bytes<element>;
      const bits own = radix_order<element, Direction>::sort_bits(detail::element_of<I>(key));
      return static_cast<bits>(own << (8 * rest)) | from_element<I + 1, rest>(key);
    }
  }

  template <std::size_t... Is>
  SLUICE_FN static T elements_of(bits sorted, std::index_sequence<Is...> /*elements*/) {
    std::size_t rest = key_bytes<T>;
    // Braces take their elements in order.
    return T{next_element<cuda::std::tuple_element_t<Is, T>>(sorted, rest)...};
  }

  template <class Element>
  SLUICE_FN static Element next_element(bits sorted, std::size_t& bytes_left) {
    using order = radix_order<Element, Direction>;
    bytes_left -= key_bytes<Element>;
    return order::key_of(static_cast<typename order::bits>(sorted >> (8 * bytes_left)));
  }

#if defined(__CUDA_ARCH__)
  /// 0 + x, or 0 - x to descend. One instruction makes both zeros positive and gives every NaN the
  /// largest bits. It is PTX so that no compiler option can flush or fold it.
  __device__ static bits canonical(bits raw) {
    if constexpr (std::is_same_v<T, __half>) {
      const bits term = is_descending ? raw ^ top : raw;
      asm("add.rn.f16 %0, %1, %2;" : "=h"(raw) : "h"(term), "h"(bits{0}));
      return raw;
    } else {
      constexpr int shift = 8 * (sizeof(float) - sizeof(T));  // a bfloat16 is half of a float
      float x = __uint_as_float(std::uint32_t{raw} << shift);
      if constexpr (is_descending) {
        asm("sub.rn.f32 %0, 0f00000000, %0;" : "+f"(x));
      } else {
        asm("add.rn.f32 %0, 0f00000000, %0;" : "+f"(x));
      }
      return static_cast<bits>(__float_as_uint(x) >> shift);
    }
  }
#endif
};

}  // namespace sluice::detail::inline SLUICE_ABI
