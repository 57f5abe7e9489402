// From keys to what a `key_table` holds of them.
#pragma once

#include <sluice/algorithms/key_step.hpp>
#include <sluice/algorithms/lengths.hpp>
#include <sluice/backend/common/key_sums.hpp>
#include <sluice/backend/common/key_table.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <hash_key K>
struct pack_step : step {
  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN packed_key_t<K> operator()(const K& key) const { return key_packing<K>(key).key; }
};

/// A flow of keys, packed.
template <any_flow Flow>
auto packed_keys(const Flow& keys) {
  return keys.map(pack_step<typename Flow::value_type>{});
}

/// A packed key, as a `key_record` with no terms.
struct bare_record_step : step {
  template <class Key>
  SLUICE_FN key_record<Key> operator()(const Key& key) const {
    return key_record<Key>(key);
  }
};

/// The entry of a key that is in the table.
template <reader Keys>
struct entry_step : step {
  key_table<Keys> table;

  SLUICE_FN std::uint32_t operator()(const read_t<Keys>& key) const {
    return static_cast<std::uint32_t>(table.find(key));
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
