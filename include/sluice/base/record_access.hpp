// Loads and stores of array elements. On the GPU, a record moves 16 bytes at a time if its array is
// aligned for that, even though its type is not.
#pragma once

#include <cstdint>
#include <sluice/base/value_types.hpp>

namespace sluice::detail::inline SLUICE_ABI {

inline constexpr std::size_t vector_bytes = 16;

/// Longer records would take too long to compile twice.
template <class T>
concept vector_record =
    std::is_trivially_copyable_v<T> && plain_data<T> && alignof(T) < vector_bytes &&
    sizeof(T) % vector_bytes == 0 && sizeof(T) <= 8 * vector_bytes;

SLUICE_DETAIL_MAY_CALL_HOST
template <class T>
SLUICE_FN T load_element(const T* array, index_t position) {
#if defined(__CUDA_ARCH__)
  if constexpr (vector_record<T>) {
    if (reinterpret_cast<std::uintptr_t>(array) % vector_bytes == 0) {
      uint4 vectors[sizeof(T) / vector_bytes];
#pragma unroll
      for (std::size_t i = 0; i < sizeof(T) / vector_bytes; ++i) {
        vectors[i] = reinterpret_cast<const uint4*>(array + position)[i];
      }
      slot<T> record;
      __builtin_memcpy(static_cast<void*>(&record.value), vectors, sizeof(T));
      return record.value;
    }
  }
#endif
  return array[position];
}

/// Stores the record and gives true, if it can be stored as vectors.
template <vector_record T>
SLUICE_FN bool store_as_vectors([[maybe_unused]] T* array, [[maybe_unused]] index_t position,
                                [[maybe_unused]] const T& record) {
#if defined(__CUDA_ARCH__)
  if (reinterpret_cast<std::uintptr_t>(array) % vector_bytes == 0) {
    uint4 vectors[sizeof(T) / vector_bytes];
    __builtin_memcpy(vectors, &record, sizeof(T));
#pragma unroll
    for (std::size_t i = 0; i < sizeof(T) / vector_bytes; ++i) {
      reinterpret_cast<uint4*>(array + position)[i] = vectors[i];
    }
    return true;
  }
#endif
  return false;
}

}  // namespace sluice::detail::inline SLUICE_ABI
