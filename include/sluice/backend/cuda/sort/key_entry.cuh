// A key over its number. No two entries tie, so one comparison gives the stable order.
#pragma once

#include <concepts>
#include <cstdint>
#include <sluice/flow/reader.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// Shuffles take at least 32 bits.
template <reader Keys>
using key_word_t = decltype(read_t<Keys>{} + 0U);

template <std::unsigned_integral Key>
using entry_t = std::conditional_t<sizeof(Key) <= 4, std::uint64_t, __uint128_t>;

template <std::unsigned_integral Key>
__device__ __forceinline__ entry_t<Key> entry_of(Key key, unsigned number) {
  return (entry_t<Key>{key} << 32) | number;
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
