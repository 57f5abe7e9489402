// Sorts a flow by any keys: lays out the entries, and calls the merge sort.
#pragma once

#include <sluice/algorithms/sort/radix_sort.hpp>
#include <sluice/backend/for_each.hpp>
#include <sluice/backend/sort.hpp>
#include <vector>

namespace sluice::detail::inline SLUICE_ABI {

/// Small keys move beside their positions...
template <class Key>
struct keyed_entry {
  Key key;
  // Wide where there would be padding, which compute-sanitizer takes for uninitialised memory.
  std::conditional_t<(alignof(Key) > sizeof(std::uint32_t)), index_t, std::uint32_t> position;
};

/// ...and other keys stay where they are.
struct position_entry {
  std::uint32_t position;
};

template <class Key>
struct fill_entries {
  std::conditional_t<light_value<Key>, keyed_entry<Key>, position_entry>* entries;
  Key* keys;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN void operator()(const item<Key>& in) const {
    const auto position = static_cast<std::uint32_t>(in.position);
    if constexpr (light_value<Key>) {
      entries[position] = {in.value, position};
    } else {
      ::new (static_cast<void*>(keys + position)) Key(in.value);
      entries[position] = {position};
    }
  }
};

template <class Key, class Before>
struct entry_order {
  const Key* keys;
  Before before;

  template <class Entry>
  SLUICE_FN bool operator()(const Entry& a, const Entry& b) const {
    if constexpr (light_value<Key>) {
      return before(a.key, b.key);
    } else {
      return before(keys[a.position], keys[b.position]);
    }
  }
};

template <class Entry>
struct entry_position {
  const Entry* entries;

  SLUICE_FN index_t operator()(index_t i) const { return entries[i].position; }
};

/// Gives the function from a position after the sort of `keys` to the one before it.
template <any_execution Exec, dense_flow Keys, class Before>
auto merge_order(Exec& exec, const Keys& keys, const Before& before) {
  using key = typename Keys::value_type;
  using entry = std::remove_pointer_t<decltype(fill_entries<key>::entries)>;
  auto* entries = exec.template temporary<entry>(keys.length.bound);
  const auto sort_with = [&](const key* stored) {
    return entry_position<entry>{
        merge_sort(exec, entries, keys.length, entry_order<key, Before>{stored, before})};
  };
  if constexpr (plain_data<key> || Exec::memory != memory_space::host) {
    key* stored = light_value<key> ? nullptr : exec.template temporary<key>(keys.length.bound);
    for_each_item(exec, keys, fill_entries<key>{entries, stored});
    return sort_with(stored);
  } else {
    std::vector<key> stored;  // they own memory, and temporary storage runs no destructors
    for (index_t i = 0; exec.is_live() && i < keys.length.get(); ++i) {
      stored.push_back(keys.items(i).value);
      entries[i] = {static_cast<std::uint32_t>(i)};
    }
    return sort_with(stored.data());
  }
}

/// Sorts the items themselves, and keeps no origins.
template <any_execution Exec, dense_flow Flow, class Before>
auto merge_sorted(Exec& exec, const Flow& in, const Before& before) {
  using value = typename Flow::value_type;
  auto* values = exec.template temporary<value>(in.length.bound);
  store_items(exec, in,
              detail::make_sink(pointer_writer<value>{values}, room_for(in.length.bound)));
  return in.template with_reader<Flow::sized>(
      pointer_reader<value>{merge_sort(exec, values, in.length, before)}, in.length, in.bounds);
}

}  // namespace sluice::detail::inline SLUICE_ABI
