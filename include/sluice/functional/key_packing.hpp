// Packs a key into words, and hashes those.
#pragma once

#include <sluice/functional/key_parts.hpp>
#include <sluice/functional/key_traits.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class K, class Given>
SLUICE_FN bool pack_into(std::byte* bytes, const Given& key);

template <class Parts, std::size_t I = 0, class Given>
SLUICE_FN bool pack_parts([[maybe_unused]] std::byte* bytes, [[maybe_unused]] const Given& key) {
  if constexpr (I == cuda::std::tuple_size_v<Parts>) {
    return true;
  } else {
    using part = cuda::std::tuple_element_t<I, Parts>;
    const bool fits = detail::pack_into<part>(bytes, detail::element_of<I>(key));
    return detail::pack_parts<Parts, I + 1>(bytes + packed_bytes<part>, key) && fits;
  }
}

/// Writes `key` as a `K`, and says whether that holds it exactly.
template <class K, class Given>
SLUICE_FN bool pack_into(std::byte* bytes, const Given& key) {
  if constexpr (is_tuple<as_tuple_t<K>>) {
    return detail::pack_parts<as_tuple_t<K>>(bytes, key);
  } else if constexpr (!std::is_same_v<K, Given>) {
    const auto held =
        static_cast<K>(static_cast<comparable_t<K>>(static_cast<comparable_t<Given>>(key)));
    return detail::pack_into<K>(bytes, held) && !ascending{}(held, key) && !ascending{}(key, held);
  } else {
    if constexpr (!floating<K>) {
      __builtin_memcpy(bytes, &key, sizeof(K));
    } else if constexpr (radix_key<K>) {
      const auto bits = radix_order<K, direction::ascending>::sort_bits(key);
      __builtin_memcpy(bytes, &bits, sizeof(K));
    } else if (detail::is_nan(key) || key == 0) {
      __builtin_memset(bytes, key == 0 ? 0 : 0xFF, packed_bytes<K>);
    } else {
      __builtin_memcpy(bytes, &key, packed_bytes<K>);
    }
    return true;
  }
}

/// A key among keys `K`. Unless it `fits` that type, it equals none of them.
template <hash_key K>
struct key_packing {
  packed_key_t<K> key{};
  bool fits;

  template <hash_key Given>
  SLUICE_FN explicit key_packing(const Given& given)
      : fits(detail::pack_into<K>(reinterpret_cast<std::byte*>(key.words), given)) {}
};

/// For one word it is one to one, so the hash can stand for the key.
template <std::size_t Words>
SLUICE_FN std::uint32_t hash_of(const packed_key<Words>& key, std::uint64_t seed) {
  if constexpr (Words == 1) {
    std::uint32_t mixed = key.words[0] ^ static_cast<std::uint32_t>(seed);
    mixed = (mixed ^ (mixed >> 16)) * 0x85EBCA6BU;
    return (mixed ^ (mixed >> 13)) * 0xC2B2AE35U;
  } else {
    constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
    for (const std::uint32_t word : key.words) {
      seed = (seed ^ word) * odd;
      seed ^= seed >> 32;
    }
    return static_cast<std::uint32_t>((seed * odd) >> 32);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
