// A table of keys to look items up in.
#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/keys/key_steps.hpp>
#include <sluice/backend/keys.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Keys `K`, whose entries are the positions that `Keys` reads, and keep those items' origins.
template <hash_key K, reader Keys>
struct key_index {
  using key_type = K;

  key_table<Keys> table;
  extent entries;
  index_t largest_origin;

  /// The first entry that matches, or -1.
  template <hash_key Given>
  [[nodiscard]] SLUICE_FN index_t first_match(const Given& key) const {
    const key_packing<K> sought(key);
    return sought.fits ? table.template find<true>(sought.key) : -1;
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN index_t origin_of(index_t entry) const {
    return entry < 0 ? -1 : table.keys(entry).origin;
  }

  [[nodiscard]] index_bounds<index_t> origin_bounds(bool may_be_missing) const {
    index_bound bound(largest_origin);
    bound.may_be_missing = may_be_missing;
    return {bound};
  }
};

/// The `table_slot`s for a table of so many keys.
inline index_t table_room(index_t keys) { return table_summary::room_for(slots_for{}(keys)); }

template <reader Keys>
struct clear_slot {
  key_table<Keys> table;

  SLUICE_FN void operator()(const item<index_t>& in) const {
    table.slots[in.position] = empty_slot;
    if (in.position % table_summary::word_slots == 0) table.summary().filter_word(in.position) = 0;
    if (in.position == 0) table.summary().repeats() = 0;
  }
};

/// Fills `slots`, which has `table_room` for the bound of a flow of packed keys, with all of them.
template <any_execution Exec, dense_flow Flow>
auto fill_table(Exec& exec, const Flow& keys, table_slot* slots, std::uint64_t seed) {
  using items = typename Flow::items_type;
  const key_table<items> table{
      keys.items, slots, detail::derive_length<Flow::sized>(exec, keys.length, slots_for{}), seed};
  if constexpr (sums_by_key<Exec, typename Flow::value_type>) {
    if (try_fill_by_parts(exec, keys.map(bare_record_step{}), table)) return table;
  }
  for_each_item(exec, detail::source_flow<false>(position_reader{}, table.size),
                clear_slot<items>{table});
  for_each_item(exec, keys, insert_entry<items>{table});
  return table;
}

}  // namespace sluice::detail::inline SLUICE_ABI
