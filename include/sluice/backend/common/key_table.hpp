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

/// For a table with room for `keys` of `items`. While it is half full, each further probe is a
/// sixth less likely, so a broken promise is told from bad luck long before it is full.
SLUICE_FN inline index_t most_probes_for(index_t keys, index_t items) {
  return keys >= items ? unbounded : 4096;
}

struct insertion {
  index_t place;  // the slot, or -1 if it gave up
  bool is_new;
};

SLUICE_FN inline index_t entry_in(table_slot held) { return static_cast<index_t>(held >> 32); }

SLUICE_FN inline bool is_empty(table_slot held) { return entry_in(held) == most_entries; }

/// What follows the slots of a table for look-ups: a word that is not 0 if a key may be repeated,
/// and a Bloom filter. The filter is for tables that outgrow the L2 cache while it does not. A key
/// sets two bits of the word that stands for its slot.
struct table_summary {
  static constexpr int word_slots = 16;

  /// The `table_slot`s that a table takes, with these.
  SLUICE_FN static index_t room_for(index_t slots) {
    return slots + 2 + (slots / (2 * word_slots));
  }

  SLUICE_FN static bool has_filter(index_t slots) { return slots >= 1 << 23 && slots <= 1 << 27; }

  SLUICE_FN static std::uint32_t bits_for(std::uint32_t hash) {
    return (1U << (hash % 32)) | (1U << (hash / 32 % 32));
  }

  std::uint32_t* words;

  [[nodiscard]] SLUICE_FN std::uint32_t& repeats() const { return words[0]; }
  [[nodiscard]] SLUICE_FN std::uint32_t& filter_word(index_t slot) const {
    return words[1 + (static_cast<std::uint32_t>(slot) / word_slots)];
  }
};

/// Where a hash's probes start, among an even number of slots. A GPU reads two slots at a time.
SLUICE_FN inline index_t home_slot(std::uint32_t hash, index_t slots) {
#if defined(__CUDA_ARCH__)
  return 2 * index_t{__umulhi(hash, static_cast<std::uint32_t>(slots >> 1))};
#else
  return static_cast<index_t>((hash * static_cast<std::uint64_t>(slots)) >> 32);
#endif
}

/// `keys` reads each entry's packed key. Only keys of several words need it to find a slot.
template <reader Keys>
struct key_table {
  using key = read_t<Keys>;

  Keys keys;
  table_slot* slots;
  extent size;
  std::uint64_t seed;

  /// Only for a table that has one.
  [[nodiscard]] SLUICE_FN table_summary summary() const {
    return {reinterpret_cast<std::uint32_t*>(slots + size.get())};
  }

  /// The entry of a key, or -1. No thread may be inserting, and some slot must be empty unless
  /// there are none. With `Filters`, the table has a summary.
  template <bool Filters = false>
  [[nodiscard]] SLUICE_FN index_t find(const key& sought) const {
    const std::uint32_t hash = detail::hash_of(sought, seed);
    const index_t n = size.get();
    if (n == 0) return -1;
    const index_t home = home_slot(hash, n);
    if (Filters && table_summary::has_filter(n) &&
        (~summary().filter_word(home) & table_summary::bits_for(hash)) != 0)
      return -1;
#if defined(__CUDA_ARCH__)
    const auto pairs = static_cast<std::uint32_t>(n >> 1);
    for (auto pair = static_cast<std::uint32_t>(home >> 1);;
         pair = pair + 1 == pairs ? 0 : pair + 1) {
      const ulonglong2 held = reinterpret_cast<const ulonglong2*>(slots)[pair];
      if (!is_empty(held.x) && holds(held.x, hash, sought)) return entry_in(held.x);
      if (is_empty(held.y)) return -1;
      if (holds(held.y, hash, sought)) return entry_in(held.y);
    }
#else
    for (probe at(hash, n, unbounded);; at.advance()) {
      const table_slot held = slots[at.slot];
      if (is_empty(held)) return -1;
      if (holds(held, hash, sought)) return entry_in(held);
    }
#endif
  }

  /// Keeps the least entry of each key. It gives up after `most_probes`.
  [[nodiscard]] SLUICE_FN insertion insert(const key& added, index_t entry,
                                           index_t most_probes) const {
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
      if (held == empty_slot && word.compare_exchange_strong(held, own, relaxed))
        return {at.slot, true};
      if (!holds(held, hash, added)) continue;
      if (own < held) word.fetch_min(own, relaxed);
      return {at.slot, false};
    }
    return {-1, false};
  }

  /// Whether an occupied slot is that of a key.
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

 private:
  struct probe {
    index_t size;
    index_t left;
    index_t slot;

    SLUICE_FN probe(std::uint32_t hash, index_t slots, index_t most)
        : size(slots), left(min_index(slots, most)), slot(home_slot(hash, slots)) {}

    SLUICE_FN void advance() {
      --left;
      slot = slot + 1 == size ? 0 : slot + 1;
    }
  };
};

/// Adds an entry to a table with a summary, which has room for every entry.
template <reader Keys>
struct insert_entry {
  key_table<Keys> table;

  SLUICE_FN void operator()(const item<read_t<Keys>>& in) const {
    const table_summary summary = table.summary();
    const index_t slots = table.size.get();
    if (!table.insert(in.value, in.position, unbounded).is_new) {
      const shared_word<std::uint32_t> repeats(summary.repeats());
#if defined(__CUDA_ARCH__)
      if (summary.repeats() != 0) return;  // from the L1 cache
#else
      if (repeats.load(relaxed) != 0) return;
#endif
      repeats.store(1, relaxed);
    } else if (table_summary::has_filter(slots)) {
      const std::uint32_t hash = detail::hash_of(in.value, table.seed);
      shared_word<std::uint32_t>(summary.filter_word(home_slot(hash, slots)))
          .fetch_or(table_summary::bits_for(hash), relaxed);
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
