// A table of keys that outlives a pipeline.
#pragma once

#include <sluice/algorithms/keys/key_index.hpp>
#include <sluice/functional/key_parts.hpp>
#include <sluice/runtime/buffer.hpp>

namespace sluice::detail::inline SLUICE_LIB {

template <class Key>
struct table_entry {
  Key key;
  index_t origin;
};

/// The arrays of a `key_index` and its `duplicate_lists`. Only `entries` keeps a length.
template <hash_key K>
struct hash_table_state {
  buffer<table_entry<packed_key_t<K>>> entries;
  buffer<table_slot> slots;
  buffer<std::uint32_t> duplicates;
  buffer<std::uint32_t> duplicate_ends;
  buffer<index_t> duplicate_total;
  index_t largest_origin = 0;  // of any fill so far, since a graph may replay an earlier one
  std::uint64_t seed = 0;
};

}  // namespace sluice::detail::inline SLUICE_LIB

namespace sluice::inline SLUICE_LIB {

/// Keys and their origins in device memory, for many look-ups. `keys | into(table)` fills it.
template <detail::hash_key K>
class hash_table {
 public:
  using key_type = K;

  /// Has no room, like a table that was moved from.
  hash_table() = default;

  /// Room for `capacity` keys, duplicates included. It starts empty.
  explicit hash_table(index_t capacity) {
    detail::check_entries("hash_table", detail::checked_size("hash_table", capacity));
    state_.entries = decltype(state_.entries)(capacity);
    state_.slots = buffer<detail::table_slot>(detail::table_room(capacity));
    state_.duplicates = buffer<std::uint32_t>(capacity);
    state_.duplicate_ends = buffer<std::uint32_t>(2 * capacity);
    state_.duplicate_total = buffer<index_t>(1);
    state_.seed = detail::hash_seed();
  }

  [[nodiscard]] index_t capacity() const { return state_.entries.capacity(); }

  /// Waits for the last pipeline that filled it, and throws its faults.
  [[nodiscard]] index_t size() const { return state_.entries.size(); }

  /// Waits for `ctx` instead, which also covers graph replays on its stream.
  [[nodiscard]] index_t size(context& ctx) const { return state_.entries.size(ctx); }

 private:
  friend detail::access;

  mutable detail::hash_table_state<K> state_;  // look-ups share their pointer types with fills
};

}  // namespace sluice::inline SLUICE_LIB
