#pragma once

#include <sluice/runtime/execution.hpp>

namespace sluice::detail::inline SLUICE_LIB {

/// Structs are copied whole, padding and empty optionals included. Zeroing their memory first keeps
/// a sanitizer from taking that for a read of uninitialised memory.
template <class T>
void zero_if_padded([[maybe_unused]] execution& exec, [[maybe_unused]] void* data,
                    [[maybe_unused]] std::size_t bytes) {
  if constexpr (!std::is_arithmetic_v<T> && !std::has_unique_object_representations_v<T>) {
    if (exec.is_live()) exec.zero_bytes(data, bytes);
  }
}

/// Scratch that is prepared in that way.
template <class T>
T* zeroed_if_padded(execution& exec, index_t items) {
  T* data = exec.temporary<T>(items);
  detail::zero_if_padded<T>(exec, data, static_cast<std::size_t>(items) * sizeof(T));
  return data;
}

template <class T>
concept whole_words = alignof(T) >= sizeof(std::uint32_t) && sizeof(T) <= 64;

/// Also writes the padding of `whole_words`, which spares their memory the zeroing.
SLUICE_DETAIL_MAY_CALL_HOST
template <class T>
SLUICE_FN void store_with_padding(T* to, const T& value) {
#if defined(__CUDA_ARCH__)
  if constexpr (whole_words<T>) {
    using word = std::conditional_t<alignof(T) >= 8, std::uint64_t, std::uint32_t>;
    word words[sizeof(T) / sizeof(word)];
    __builtin_memcpy(words, &value, sizeof(T));
    auto* next = reinterpret_cast<word*>(to);
#pragma unroll
    for (word own : words) {
      // Or words that are undefined would not be stored.
      if constexpr (sizeof(word) == 8) {
        asm("" : "+l"(own));
      } else {
        asm("" : "+r"(own));
      }
      *next++ = own;
    }
  } else {
    ::new (static_cast<void*>(to)) T(value);
  }
#else
  ::new (static_cast<void*>(to)) T(value);
#endif
}

}  // namespace sluice::detail::inline SLUICE_LIB
