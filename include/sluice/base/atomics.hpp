// What libcu++'s atomics lack.
#pragma once

#include <sched.h>

#include <concepts>
#include <cuda/atomic>
#include <sluice/base/value_types.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// For words that the threads of one device, or of the host, share.
template <class T>
using shared_word = cuda::atomic_ref<T, cuda::thread_scope_device>;

inline constexpr auto relaxed = cuda::std::memory_order_relaxed;

/// One aligned access moves it.
template <class T>
concept single_word = plain_data<T> && sizeof(T) <= 8 && alignof(T) == sizeof(T);

/// A relaxed store. `atomic_ref` would also touch the neighbours of a word of 1 or 2 bytes.
template <std::integral Word>
SLUICE_FN void store_whole(Word* address, Word value) {
#if defined(__CUDA_ARCH__)
  *static_cast<volatile Word*>(address) = value;
#else
  __atomic_store_n(address, value, __ATOMIC_RELAXED);
#endif
}

/// A relaxed addition with no result, in global memory. `fetch_add` takes a generic address, and
/// for that the GPU returns a result, which costs a third of the rate.
template <class T>
  requires(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8))
SLUICE_FN void atomic_add(T* address, T value) {
#if defined(__CUDA_ARCH__)
  const std::size_t global = __cvta_generic_to_global(address);
  if constexpr (std::is_same_v<T, float>) {
    asm volatile("red.relaxed.gpu.global.add.f32 [%0], %1;" ::"l"(global), "f"(value));
  } else if constexpr (std::is_same_v<T, double>) {
    asm volatile("red.relaxed.gpu.global.add.f64 [%0], %1;" ::"l"(global), "d"(value));
  } else if constexpr (sizeof(T) == 4) {
    asm volatile("red.relaxed.gpu.global.add.u32 [%0], %1;" ::"l"(global),
                 "r"(std::uint32_t(value)));
  } else {
    asm volatile("red.relaxed.gpu.global.add.u64 [%0], %1;" ::"l"(global),
                 "l"(std::uint64_t(value)));
  }
#else
  shared_word<T>(*address).fetch_add(value, relaxed);
#endif
}

/// Exponential back-off after a failed compare-and-swap.
class backoff {
 public:
  SLUICE_FN void pause() {
#if defined(__CUDA_ARCH__)
    __nanosleep(nanoseconds_);
#else
    if (nanoseconds_ == longest) sched_yield();
#endif
    if (nanoseconds_ < longest) nanoseconds_ *= 2;
  }

 private:
  static constexpr unsigned longest = 1U << 16;
  unsigned nanoseconds_ = 32;
};

/// Holds a spin lock, which is 0 when free. The threads of a warp can wait for one another on
/// every GPU that CUDA still supports.
class spin_lock_guard {
 public:
  SLUICE_FN explicit spin_lock_guard(unsigned& lock) : lock_(lock) {
    for (backoff wait; lock_.exchange(1, cuda::std::memory_order_acquire) != 0;) wait.pause();
  }
  spin_lock_guard(const spin_lock_guard&) = delete;
  spin_lock_guard& operator=(const spin_lock_guard&) = delete;
  SLUICE_FN ~spin_lock_guard() { lock_.store(0, cuda::std::memory_order_release); }

 private:
  shared_word<unsigned> lock_;
};

}  // namespace sluice::detail::inline SLUICE_ABI
