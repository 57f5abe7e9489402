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
    merge_sort(exec, entries, entries, keys.length, entry_order<key, Before>{stored, before});
    return entry_position<entry>{entries};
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

/// Sorts the items themselves into `output_arrays`, and keeps no origins.
template <any_execution Exec, dense_flow Flow, class Before, class Arrays>
auto merge_sorted(Exec& exec, const Flow& in, const Before& before, Arrays& arrays) {
  using value = typename Flow::value_type;
  using behind = array_behind<typename Flow::items_type, own_value>;
  // On the host the comparator may throw, which must leave the destination as it was.
  auto* sorted = Exec::memory == memory_space::host
                     ? exec.template temporary<value>(in.length.bound)
                     : arrays.template values<value>(in.length);
  if constexpr (behind::value) {
    merge_sort(exec, behind::in(in.items), sorted, in.length, before);
  } else {
    store_items(exec, in,
                detail::make_sink(pointer_writer<value>{sorted}, room_for(in.length.bound)));
    merge_sort(exec, sorted, sorted, in.length, before);
  }
  return in.template with_reader<Flow::sized>(pointer_reader<value>{sorted}, in.length, in.bounds);
}

}  // namespace sluice::detail::inline SLUICE_ABI
