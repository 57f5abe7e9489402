// The hash table that every operator on unsorted keys uses: open addressing, with linear probing.
//
// A slot holds an entry's number above its key's hash. So an empty slot reserves a number and no
// key, and the least of two slots of one key has the earlier entry.
#pragma once

#include <sluice/base/atomics.hpp>
#include <sluice/base/errors.hpp>
#include <sluice/base/extent.hpp>
#include <sluice/flow/reader.hpp>
#include <sluice/functional/key_packing.hpp>
#include <sluice/runtime/hash_seed.hpp>

namespace sluice::detail::inline SLUICE_ABI {

using table_slot = std::uint64_t;
inline constexpr table_slot empty_slot = ~table_slot{0};
inline constexpr index_t most_entries = UINT32_MAX;

inline void check_entries(const char* op, index_t entries) {
  if (entries <= most_entries) return;
  raise({error_kind::size, op,
         "there can be {} keys to hash, and the limit is {}; if there are fewer, put at_most(n) "
         "after them"},
        entries, most_entries);
}

/// A table is at most half full, as far as 32 bits of hash allow. A small one is emptier, since a
/// warp waits for its longest probe.
struct slots_for {
  SLUICE_FN index_t operator()(index_t keys) const {
    return min_index(max_index(2 * keys, min_index(8 * keys, 1 << 15)), index_t{1} << 32);
  }
};

SLUICE_FN inline index_t entry_in(table_slot held) { return static_cast<index_t>(held >> 32); }

/// `keys` reads each entry's packed key. Only keys of several words need it to find a slot.
template <reader Keys>
struct key_table {
  using key = read_t<Keys>;

  Keys keys;
  table_slot* slots;
  extent size;
  std::uint64_t seed;

  /// The entry of a key, or -1. No thread may be inserting.
  [[nodiscard]] SLUICE_FN index_t find(const key& sought) const {
    const std::uint32_t hash = detail::hash_of(sought, seed);
    for (probe at(hash, size.get(), unbounded); at.left > 0; at.advance()) {
      const table_slot held = slots[at.slot];
      if (held == empty_slot) break;
      if (holds(held, hash, sought)) return entry_in(held);
    }
    return -1;
  }

  /// Keeps the least entry of each key. Gives false if it gave up after `most_probes`.
  [[nodiscard]] SLUICE_FN bool insert(const key& added, index_t entry, index_t most_probes) const {
    const std::uint32_t hash = detail::hash_of(added, seed);
    const table_slot own = (static_cast<table_slot>(entry) << 32) | hash;
    for (probe at(hash, size.get(), most_probes); at.left > 0; at.advance()) {
      const shared_word<table_slot> word(slots[at.slot]);
#if defined(__CUDA_ARCH__)
      // From the L1 cache. A stale slot only costs an atomic that changes nothing.
      table_slot held = slots[at.slot];
#else
      table_slot held = word.load(relaxed);
#endif
      if (held == empty_slot && word.compare_exchange_strong(held, own, relaxed)) return true;
      if (!holds(held, hash, added)) continue;
      if (own < held) word.fetch_min(own, relaxed);
      return true;
    }
    return false;
  }

 private:
  struct probe {
    index_t size;
    index_t left;
    index_t slot;

    SLUICE_FN probe(std::uint32_t hash, index_t slots, index_t most)
        : size(slots),
          left(min_index(slots, most)),
          slot(static_cast<index_t>((hash * static_cast<std::uint64_t>(slots)) >> 32)) {}

    SLUICE_FN void advance() {
      --left;
      slot = slot + 1 == size ? 0 : slot + 1;
    }
  };

  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN bool holds(table_slot held, std::uint32_t hash,
                                     [[maybe_unused]] const key& sought) const {
    if (static_cast<std::uint32_t>(held) != hash) return false;
    if constexpr (sizeof(key) > sizeof(hash)) {
      return keys(entry_in(held)).value == sought;
    } else {
      return true;
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
