// Finds the distinct keys of a flow, in order of first appearance.
//
// A table that stays in a cache is many times faster than one with room for every item, and only
// the device can learn how many keys there are. So it tries ever larger tables. An attempt stops
// early if its table is crowded, and those after one that worked find nothing to do.
#pragma once

#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/keys/key_steps.hpp>
#include <sluice/algorithms/reduce/any_all.hpp>
#include <sluice/algorithms/sort/radix_sort.hpp>
#include <sluice/backend/reduce.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// The keys that each attempt but the last has room for: tables of 256 KiB and 32 MiB.
inline constexpr std::array<index_t, 2> guessed_keys{1 << 14, 1 << 21};

struct table_attempt {
  index_t slots;
  index_t most_probes;
  index_t slots_to_clear;
  index_t items;
  bool failed;
};

struct plan_attempt {
  const table_attempt* before;
  table_attempt* next;
  extent items;
  index_t guess;
  index_t limit;

  SLUICE_FN void operator()() const {
    if (before != nullptr && !before->failed) {
      *next = {before->slots, 0, 0, 0, false};
      return;
    }
    const index_t n = items.get();
    const index_t room = min_index(min_index(guess, limit), n);
    // In a table that is half full, each further probe is a sixth less likely. So a broken promise
    // is told from bad luck long before the table is full.
    const index_t most_probes = room == n ? unbounded : (room == limit ? 4096 : 64);
    *next = {slots_for{}(room), most_probes, slots_for{}(room), n, false};
  }
};

template <reader Keys>
struct insertion_fails_step : step {
  static constexpr bool reads_position = true;

  key_table<Keys> table;
  const table_attempt* attempt;

  SLUICE_FN bool operator()(const read_t<Keys>& key, index_t position) const {
    return !table.insert(key, position, attempt->most_probes);
  }
};

/// Inserts a flow of packed keys, of which `limit` may be distinct. Gives the last attempt.
template <any_execution Exec, dense_flow Flow>
const table_attempt* insert_growing(Exec& exec, const Flow& keys, index_t limit,
                                    key_table<typename Flow::items_type>& table) {
  const table_attempt* before = nullptr;
  const auto attempt = [&](index_t guess) {
    auto* next = exec.template temporary<table_attempt>(1);
    single_task(exec, plan_attempt{before, next, keys.length, guess, limit});
    table.size = {slots_for{}(guess), &next->slots};
    detail::fill_array(exec, table.slots, {table.size.bound, &next->slots_to_clear}, empty_slot);
    reduce_items(exec,
                 keys.template with_length<false>({keys.length.bound, &next->items})
                     .map(insertion_fails_step<typename Flow::items_type>{{}, table, next}),
                 any_all_reducer<true>{}, &next->failed);
    before = next;
  };
  for (const index_t guess : guessed_keys) {
    if (guess * 4 <= limit) attempt(guess);
  }
  attempt(limit);
  return before;
}

struct is_occupied_step : step {
  const table_slot* slots;

  SLUICE_FN bool operator()(index_t at) const { return slots[at] != empty_slot; }
};

struct slot_entry_step : step {
  const table_slot* slots;

  SLUICE_FN std::uint32_t operator()(index_t at) const {
    return static_cast<std::uint32_t>(entry_in(slots[at]));
  }
};

/// If there are too many keys, it reports that, and leaves no groups and no items.
struct settle_lengths {
  const table_attempt* last;
  extent keys;
  extent items;
  extent enough;
  index_t limit;
  error_reporter too_many;
  index_t* groups;
  index_t* members;

  SLUICE_FN void operator()() const {
    const bool fits = !last->failed && keys.get() <= limit;
    if (!fits) too_many.report(enough.get(), limit);
    *groups = fits ? keys.get() : 0;
    *members = fits ? items.get() : 0;
  }
};

/// Takes each group's slot, and makes the group's number its entry.
struct number_group {
  table_slot* slots;

  SLUICE_FN void operator()(const item<std::uint32_t>& in) const {
    slots[in.value] =
        (static_cast<table_slot>(in.position) << 32) | static_cast<std::uint32_t>(slots[in.value]);
  }
};

template <reader Keys>
struct key_groups {
  using first_keys = picked_reader<Keys, sorted_position>;

  /// The position of each group's first item.
  sorted_position firsts;
  extent count;
  /// The items that are in the groups.
  extent members;
  /// From a packed key to its group, if they are numbered.
  entry_step<first_keys> group_of;
};

/// For a bounded flow of packed keys. More than `most` distinct ones are a capacity_error, which
/// says that `enough` are needed. The scratch follows the lesser of `most` and the bound.
template <bool Numbers, any_execution Exec, dense_flow Flow>
auto find_key_groups(Exec& exec, const Flow& keys, index_t most, const extent& enough,
                     const char* op) {
  using items = typename Flow::items_type;
  using entry = std::uint32_t;
  check_entries(op, keys.length.bound);
  const index_t limit = min_index(keys.length.bound, most);
  key_table<items> table{
      keys.items, exec.template temporary<table_slot>(slots_for{}(limit)), {}, hash_seed()};
  const table_attempt* last = detail::insert_growing(exec, keys, limit, table);

  entry* occupied = nullptr;
  const auto slots = detail::source_flow<false>(position_reader{}, table.size);
  const extent found = detail::store_survivors<false>(
      exec, slots.filter(is_occupied_step{{}, table.slots}), op, limit + 1, {}, [&](index_t room) {
        return pointer_writer<entry>{occupied = exec.template temporary<entry>(room)};
      });

  auto* count = exec.template temporary<index_t>(1);
  auto* members = exec.template temporary<index_t>(1);
  const error_info excess{error_kind::capacity, op,
                          "up to {} keys are more than the limit of {} that at_most gives"};
  single_task(exec, settle_lengths{last, found, keys.length, enough, limit, exec.reporter(excess),
                                   count, members});

  const auto listed = detail::with_host_bound(
      exec, detail::source_flow<false>(pointer_reader<entry>{occupied}, {limit, count}), op);
  auto* firsts = exec.template temporary<entry>(listed.length.bound);
  const sort_column<entry, slot_entry_step> by_first{{{}, table.slots}, firsts};
  if constexpr (Numbers) {
    auto* in_order = exec.template temporary<entry>(listed.length.bound);
    detail::sort_columns<unsigned_order<entry>>(exec, listed, by_first,
                                                sort_column<entry, own_value>{{}, in_order});
    for_each_item(exec, detail::source_flow<false>(pointer_reader<entry>{in_order}, listed.length),
                  number_group{table.slots});
  } else {
    detail::sort_columns<unsigned_order<entry>>(exec, listed, by_first, no_column{});
  }
  return key_groups<items>{{firsts},
                           listed.length,
                           {keys.length.bound, members},
                           {{}, {{keys.items, {firsts}}, table.slots, table.size, table.seed}}};
}

/// The first item of each group. Later checks that go by the bound must not depend on the data.
template <dense_flow Flow, reader Keys>
auto first_items(const Flow& items, const key_groups<Keys>& groups, index_t most) {
  return detail::pick_items<false>(
      items, groups.firsts, {min_index(items.length.bound, most), groups.count.device_value});
}

}  // namespace sluice::detail::inline SLUICE_ABI
