// `*address = op(*address, value)`, atomically, for items of up to 8 bytes.
#pragma once

#include <cuda/ptx>
#include <sluice/base/atomics.hpp>
#include <sluice/functional/op_traits.hpp>
#include <sluice/runtime/execution.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Updates the item that starts `offset` bytes into `*address`. The other bytes keep their values.
SLUICE_DETAIL_MAY_CALL_HOST
template <class Word, class T, class Op>
SLUICE_FN void combine_in_word(Word* address, unsigned offset, const T& value, const Op& op) {
  constexpr Word mask = ~Word{0} >> (8 * (sizeof(Word) - sizeof(T)));
  const unsigned shift = 8 * offset;
  const shared_word<Word> word(*address);
  for (backoff wait;; wait.pause()) {
    Word seen = word.load(relaxed);
    const Word total = detail::bits_of<Word>(op(detail::from_bits<T>(seen >> shift), value));
    const Word wanted = (seen & ~(mask << shift)) | (total << shift);
    if (wanted == seen || word.compare_exchange_strong(seen, wanted, relaxed)) return;
  }
}

#if defined(__CUDA_ARCH__)
/// Folds the values that a warp has for one address into its lowest lane, and says whether this is
/// that lane. Without it, a crowd of retries on a busy address starves them all.
template <class T, class Op>
__device__ bool combine_in_warp(const T* address, slot<T>& total, const Op& op) {
  const unsigned peers =
      __match_any_sync(__activemask(), reinterpret_cast<unsigned long long>(address));
  const bool leads = (peers & cuda::ptx::get_sreg_lanemask_lt()) == 0;
  const auto own = detail::bits_of<unsigned long long>(total.value);
  for (unsigned rest = peers & (peers - 1); rest != 0; rest &= rest - 1) {
    const auto other = __shfl_sync(peers, own, __ffs(static_cast<int>(rest)) - 1);
    if (leads) total.fill(op(total.value, detail::from_bits<T>(other)));
  }
  return leads;
}
#endif

/// Combines values into the items of one destination. `Op` takes and gives `T`.
template <class T, class Op>
class atomic_combiner {
 public:
  /// `bytes` are the destination's: nothing outside them is touched.
  atomic_combiner(execution& exec, const Op& op, const region& bytes)
      : op_(op), begin_(bytes.begin), end_(bytes.begin + bytes.span()) {
    if constexpr (!fills_word) {
      locks_ = exec.temporary<unsigned>(lock_count);
      exec.zero_bytes(locks_, lock_count * sizeof(unsigned));
    }
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN void operator()(T* address, const T& value) const {
    constexpr op_kind kind = op_kind_of<Op, T>;
    if constexpr (fills_word && std::is_arithmetic_v<T> && kind == op_kind::plus) {
      detail::atomic_add(address, value);
    } else if constexpr (fills_word && integer<T> && kind == op_kind::minimum) {
      shared_word<T>(*address).fetch_min(value, relaxed);
    } else if constexpr (fills_word && integer<T> && kind == op_kind::maximum) {
      shared_word<T>(*address).fetch_max(value, relaxed);
    } else {
      slot<T> total;
      total.fill(value);
#if defined(__CUDA_ARCH__)
      if (!detail::combine_in_warp(address, total, op_)) return;
#endif
      combine_in_software(address, total.value);
    }
  }

 private:
  using word = word_t<(sizeof(T) > 4 ? 8 : 4)>;
  static constexpr bool fills_word = single_word<T> && sizeof(T) == sizeof(word);
  static constexpr std::size_t lock_count = 4096;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN void combine_in_software(T* address, const T& value) const {
    if constexpr (fills_word) {
      detail::combine_in_word(reinterpret_cast<word*>(address), 0, value, op_);
    } else {
      const auto at = reinterpret_cast<std::uintptr_t>(address);
      const auto offset = static_cast<unsigned>(at % sizeof(word));
      const std::uintptr_t start = at - offset;
      if (offset + sizeof(T) <= sizeof(word) && start >= begin_ && start + sizeof(word) <= end_) {
        auto* around = reinterpret_cast<word*>(reinterpret_cast<char*>(address) - offset);
        detail::combine_in_word(around, offset, value, op_);
      } else {
        // The item lies across two words, or its word sticks out of the destination.
        const spin_lock_guard held(locks_[at / sizeof(T) % lock_count]);
        ::new (static_cast<void*>(address)) T(op_(*address, value));
      }
    }
  }

  Op op_;
  std::uintptr_t begin_;
  std::uintptr_t end_;
  unsigned* locks_ = nullptr;
};

}  // namespace sluice::detail::inline SLUICE_ABI
