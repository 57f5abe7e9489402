// A hash table in shared memory, from a key to its first position and its totals.
#pragma once

#include <sluice/backend/common/key_sums.hpp>
#include <sluice/backend/cuda/common/grid_state.cuh>
#include <sluice/backend/cuda/keys/tuning.cuh>
#include <sluice/functional/key_packing.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

inline constexpr std::uint32_t no_position = UINT32_MAX;

__device__ __forceinline__ std::byte* key_memory() {
  extern __shared__ uint4 key_vectors[];
  return reinterpret_cast<std::byte*>(key_vectors);
}

/// It probes random buckets of `Width` slots, which fill in order. Each total has `copies`, a
/// power of two, so that threads seldom add to the same word.
///
/// The seed marks an empty slot. The one key that equals it has a slot of its own after the
/// buckets. `find` reads with plain loads, so a barrier must separate it from `claim`.
template <class Record, int Width>
class block_table {
 public:
  using key = typename Record::key_type;
  using totals = typename Record::totals;
  using word = std::conditional_t<sizeof(key) == sizeof(unsigned), unsigned, counter>;

  /// What `find` gives in place of a slot, if `claim` may find room for the key, or will not.
  static constexpr int absent = -1;
  static constexpr int no_room = -2;

  SLUICE_FN static constexpr int slot_bytes(int copies = 1) {
    return static_cast<int>(sizeof(word) + sizeof(unsigned) +
                            (sizeof(counter) * Record::sums * copies));
  }

  /// A multiple of 4, which keeps the columns aligned.
  SLUICE_FN static constexpr int slots_in(int bytes, int copies = 1) {
    return static_cast<int>(min_index(bytes / slot_bytes(copies), key_tuning::most_slots)) / 4 * 4;
  }

  __device__ __forceinline__ block_table(std::byte* memory, int slots, int copies,
                                         std::uint64_t seed)
      : keys_(reinterpret_cast<word*>(memory)),
        firsts_(reinterpret_cast<unsigned*>(keys_ + slots)),
        cells_(firsts_ + slots),
        slots_(slots),
        copies_(copies),
        seed_(seed) {}

  [[nodiscard]] __device__ int slots() const { return slots_; }

  /// All threads call.
  __device__ __forceinline__ void clear() const {
    for (int i = thread(); i < slots_; i += key_tuning::threads) {
      keys_[i] = empty();
      firsts_[i] = no_position;
    }
    for (int i = thread(); i < Record::sums * column_cells() / 2; i += key_tuning::threads)
      reinterpret_cast<uint4*>(cells_)[i] = {};
    __syncthreads();
  }

  [[nodiscard]] __device__ __forceinline__ int find(const key& sought, int probes) const {
    return find_from(first_state(sought), sought, probes);
  }

  /// `find` for each row, and whether all were found. Most keys are in their first bucket, which
  /// takes no branch.
  template <int Rows>
  __device__ __forceinline__ bool find_all(const Record (&own)[Rows], int probes,
                                           int (&slots)[Rows]) const {
    bool is_settled = true;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const auto sought = detail::bits_of<word>(own[row].key());
      std::uint32_t state = first_state(own[row].key());
      const int start = next_bucket(state);
      slots[row] = bucket_at(start).find(sought, start);
      if (sought == empty()) slots[row] = absent;
      is_settled &= slots[row] >= 0;
    }
    if (is_settled) return true;
    is_settled = true;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      if (slots[row] < 0) {
        std::uint32_t state = first_state(own[row].key());
        if (probes > 1) (void)next_bucket(state);
        slots[row] = find_from(state, own[row].key(), probes - 1);
      }
      is_settled &= slots[row] >= 0;
    }
    return is_settled;
  }

  /// The key's slot, which it takes if need be, or `no_room`.
  [[nodiscard]] __device__ __forceinline__ int claim(const key& added, int probes) const {
    const auto own = detail::bits_of<word>(added);
    if (own == empty()) return slots_ - 1;
    std::uint32_t state = first_state(added);
#pragma unroll 1
    do {
      const int start = next_bucket(state);
#pragma unroll
      for (int i = 0; i < Width; ++i) {
        const word held = atomicCAS(keys_ + start + i, empty(), own);
        if (held == own || held == empty()) return start + i;
      }
    } while (--probes > 0);
    return no_room;
  }

  /// `claim` for the rows that have a bit in `live`, with their atomics in flight together. The
  /// others are `absent`. Unless it gives true, the slots are unspecified.
  template <int Rows>
  __device__ __forceinline__ bool claim_all(const Record (&own)[Rows], unsigned live, int probes,
                                            int (&slots)[Rows]) const
    requires(Width == 1)
  {
    std::uint32_t states[Rows];
    word held[Rows] = {};
    const auto added = [&](int row) { return detail::bits_of<word>(own[row].key()); };
    const auto is_pending = [&](int row) {
      return (held[row] != added(row)) & (held[row] != empty());
    };
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const bool is_live = ((live >> row) & 1) != 0;
      states[row] = first_state(own[row].key());
      slots[row] = is_live ? slots_ - 1 : absent;
      held[row] = empty();
      if (is_live & (added(row) != empty())) {
        slots[row] = next_bucket(states[row]);
        held[row] = atomicCAS(keys_ + slots[row], empty(), added(row));
      }
    }
#pragma unroll 1
    for (;;) {
      bool pending[Rows];
      bool goes_on = false;
#pragma unroll
      for (int row = 0; row < Rows; ++row) goes_on |= pending[row] = is_pending(row);
      if (!goes_on) return true;
      if (--probes == 0) return false;
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        const int next = next_bucket(states[row]);
        if (pending[row]) slots[row] = next;
        if (pending[row]) held[row] = atomicCAS(keys_ + next, empty(), added(row));
      }
    }
  }

  /// `no_position` in a slot with no items.
  [[nodiscard]] __device__ unsigned& first(int slot) const { return firsts_[slot]; }
  [[nodiscard]] __device__ key key_in(int slot) const {
    return detail::from_bits<key>(keys_[slot]);
  }
  [[nodiscard]] __device__ bool can_be_found(int slot) const { return keys_[slot] != empty(); }

  /// With `MaySkip`, some rows may have no slot.
  template <bool MaySkip, int Rows>
  __device__ __forceinline__ void add_all(const int (&slots)[Rows],
                                          const Record (&own)[Rows]) const {
    const int copy = thread() & (copies_ - 1);
#pragma unroll
    for (int sum = 0; sum < Record::sums; ++sum) {
      if (!is_floating(sum)) {
        add_integers<MaySkip>(sum, column(sum) + copy, slots, own);
        continue;
      }
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        if (MaySkip && slots[row] < 0) continue;
        atomicAdd(reinterpret_cast<double*>(column(sum)) + (slots[row] * copies_) + copy,
                  detail::from_bits<double>(own[row].widened()[sum]));
      }
    }
  }

  __device__ __forceinline__ void add(int slot, const Record& own) const {
    add_all<false, 1>({slot}, {own});
  }

  [[nodiscard]] __device__ __forceinline__ totals totals_in(int slot) const {
    totals all{};
#pragma unroll
    for (int sum = 0; sum < Record::sums; ++sum) {
      double real = 0;
      for (int i = 0; i < copies_; ++i) {
        const int cell = (slot * copies_) + ((slot + i) & (copies_ - 1));  // across the banks
        if (is_floating(sum)) {
          real += reinterpret_cast<const double*>(column(sum))[cell];
        } else {
          all[sum] += (std::uint64_t{column(sum)[column_cells() + cell]} << 32) | column(sum)[cell];
        }
      }
      if (is_floating(sum)) all[sum] = detail::bits_of<std::uint64_t>(real);
    }
    return all;
  }

  /// Adds to totals in global memory.
  __device__ __forceinline__ static void add_to(totals* to, const totals& terms) {
#pragma unroll
    for (int sum = 0; sum < Record::sums; ++sum) {
      if (is_floating(sum)) {
        detail::atomic_add(reinterpret_cast<double*>(to->data() + sum),
                           detail::from_bits<double>(terms[sum]));
      } else {
        detail::atomic_add(to->data() + sum, terms[sum]);
      }
    }
  }

 private:
  struct alignas(Width * sizeof(word)) bucket {
    word keys[Width];

    [[nodiscard]] __device__ __forceinline__ int find(word sought, int start) const {
      int slot = absent;
#pragma unroll
      for (int i = 0; i < Width; ++i) slot = keys[i] == sought ? start + i : slot;
      return slot;
    }
  };

  [[nodiscard]] __device__ __forceinline__ bucket bucket_at(int start) const {
    return *reinterpret_cast<const bucket*>(keys_ + start);
  }

  /// It probes at least once.
  [[nodiscard]] __device__ __forceinline__ int find_from(std::uint32_t state, const key& sought,
                                                         int probes) const {
    const auto own = detail::bits_of<word>(sought);
    if (own == empty()) return absent;
#pragma unroll 1
    do {
      const int start = next_bucket(state);
      const bucket held = bucket_at(start);
      if (const int slot = held.find(own, start); slot >= 0) return slot;
      if (held.keys[Width - 1] == empty()) return absent;
    } while (--probes > 0);
    return no_room;
  }

  /// An integer total is two words, since a 64-bit addition would be a compare-and-swap loop.
  template <bool MaySkip, int Rows>
  __device__ __forceinline__ void add_integers(int sum, unsigned* lows, const int (&slots)[Rows],
                                               const Record (&own)[Rows]) const {
    unsigned carried[Rows] = {};
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      unsigned* const low = lows + (slots[row] * copies_);
      const auto term = static_cast<unsigned>(own[row].widened()[sum]);
      if (!MaySkip || slots[row] >= 0) carried[row] = atomicAdd(low, term);
    }
    unsigned any = 0;
#pragma unroll
    for (int row = 0; row < Rows; ++row)
      any |= carried[row] = static_cast<unsigned>((own[row].widened()[sum] + carried[row]) >> 32);
    if (any == 0) return;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      unsigned* const high = lows + column_cells() + (slots[row] * copies_);
      if (carried[row] != 0 && (!MaySkip || slots[row] >= 0)) atomicAdd(high, carried[row]);
    }
  }

  __device__ static int thread() { return static_cast<int>(threadIdx.x); }
  __device__ static bool is_floating(int sum) { return ((Record::floating_sums >> sum) & 1) != 0; }

  [[nodiscard]] __device__ word empty() const { return static_cast<word>(seed_); }
  [[nodiscard]] __device__ int column_cells() const { return slots_ * copies_; }
  [[nodiscard]] __device__ unsigned* column(int sum) const {
    return cells_ + (2 * sum * column_cells());
  }

  /// For one word, half of a hash: the generator's multiplication is the other.
  [[nodiscard]] __device__ __forceinline__ std::uint32_t first_state(const key& of) const {
    if constexpr (sizeof(key) == sizeof(std::uint32_t)) {
      const std::uint32_t mixed = (of.words[0] * 0x9E3779B1U) + static_cast<std::uint32_t>(seed_);
      return mixed ^ (mixed >> 16);
    } else {
      return detail::hash_of(of, seed_);
    }
  }

  /// A linear congruential generator, which reaches every bucket.
  [[nodiscard]] __device__ int next_bucket(std::uint32_t& state) const {
    state = (state * 747796405U) + 2891336453U;
    return static_cast<int>(__umulhi(state, static_cast<unsigned>(slots_ / Width) - 1)) * Width;
  }

  word* keys_;
  unsigned* firsts_;
  unsigned* cells_;
  int slots_;
  int copies_;
  std::uint64_t seed_;
};

/// For kernels that mostly find keys: one load reads a bucket.
template <class Record>
using finding_table = block_table<Record, sizeof(uint4) / sizeof(typename Record::key_type)>;

/// For kernels that only claim them.
template <class Record>
using claiming_table = block_table<Record, 1>;

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
