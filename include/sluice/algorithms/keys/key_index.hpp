// A table of keys to look items up in.
#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/keys/key_steps.hpp>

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
    return sought.fits ? table.find(sought.key) : -1;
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

template <reader Keys>
struct insert_entry {
  key_table<Keys> table;

  SLUICE_FN void operator()(const item<read_t<Keys>>& in) const {
    (void)table.insert(in.value, in.position, unbounded);  // it has room for every entry
  }
};

/// Fills `slots`, which has `slots_for` the bound of a flow of packed keys, with all of them.
template <any_execution Exec, dense_flow Flow>
auto fill_table(Exec& exec, const Flow& keys, table_slot* slots, std::uint64_t seed) {
  using items = typename Flow::items_type;
  const key_table<items> table{
      keys.items, slots, detail::derive_length<Flow::sized>(exec, keys.length, slots_for{}), seed};
  detail::fill_array(exec, slots, table.size, empty_slot);
  for_each_item(exec, keys, insert_entry<items>{table});
  return table;
}

}  // namespace sluice::detail::inline SLUICE_ABI
