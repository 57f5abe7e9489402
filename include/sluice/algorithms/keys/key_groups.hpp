// Finds the distinct keys of a flow, in order of first appearance.
//
// It takes `sum_by_key` where the back end has that. Else it tries ever larger tables: one that
// stays in a cache is many times faster than one with room for every item, and only the device can
// learn how many keys there are. An attempt stops early if its table is crowded, and those after
// one that worked find nothing to do.
#pragma once

#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/keys/key_index.hpp>
#include <sluice/algorithms/reduce/any_all.hpp>
#include <sluice/algorithms/sort/radix_sort.hpp>
#include <sluice/backend/keys.hpp>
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
    const index_t most_probes = room == n || room == limit ? most_probes_for(room, n) : 64;
    *next = {slots_for{}(room), most_probes, slots_for{}(room), n, false};
  }
};

template <reader Keys>
struct insertion_fails_step : step {
  static constexpr bool reads_position = true;

  key_table<Keys> table;
  const table_attempt* attempt;

  SLUICE_FN bool operator()(const read_t<Keys>& key, index_t position) const {
    return table.insert(key, position, attempt->most_probes).place < 0;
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
  const bool* failed;  // may be null
  const index_t* keys;
  extent items;
  extent enough;
  index_t limit;
  error_reporter too_many;
  index_t* groups;
  index_t* members;

  SLUICE_FN void operator()() const {
    const bool fits = (failed == nullptr || !*failed) && *keys <= limit;
    if (!fits) too_many.report(enough.get(), limit);
    *groups = fits ? *keys : 0;
    *members = fits ? items.get() : 0;
  }
};

struct group_lengths {
  extent groups;
  /// The items that are in them.
  extent members;
};

/// More `keys` than `limit` are a capacity_error, which says that `enough` are needed.
template <any_execution Exec>
group_lengths check_key_limit(Exec& exec, const index_t* keys, const bool* failed,
                              const extent& items, index_t limit, const extent& enough,
                              const char* op) {
  if (limit == items.bound && !exec.preloading()) return {{limit, keys}, items};
  auto* groups = exec.template temporary<index_t>(1);
  auto* members = exec.template temporary<index_t>(1);
  const error_info excess{error_kind::capacity, op,
                          "up to {} keys are more than the limit of {} that at_most gives"};
  single_task(exec, settle_lengths{failed, keys, items, enough, limit, exec.reporter(excess),
                                   groups, members});
  return {{limit, groups}, {items.bound, members}};
}

/// `sum_by_key`, with the checks that `find_key_groups` makes.
template <any_execution Exec, dense_flow Flow>
auto checked_key_sums(Exec& exec, const Flow& records, index_t most, const extent& enough,
                      const char* op) {
  check_entries(op, records.length.bound);
  const index_t limit = min_index(records.length.bound, most);
  const auto sums = sum_by_key(exec, records, limit);
  return std::pair(
      sums, detail::check_key_limit(exec, sums.count, nullptr, records.length, limit, enough, op));
}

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
  requires sums_by_key<Exec, typename Flow::value_type>
auto find_key_groups(Exec& exec, const Flow& keys, index_t most, const extent& enough,
                     const char* op) {
  const auto [sums, lengths] =
      detail::checked_key_sums(exec, keys.map(bare_record_step{}), most, enough, op);
  const sorted_position firsts{sums.firsts};
  const auto first_keys =
      detail::with_host_bound(exec, detail::pick_items<false>(keys, firsts, lengths.groups), op);
  table_slot* slots = nullptr;
  extent size;
  if constexpr (Numbers) {
    slots = exec.template temporary<table_slot>(table_room(first_keys.length.bound));
    size = detail::fill_table(exec, first_keys, slots, hash_seed()).size;
  }
  return key_groups<typename Flow::items_type>{
      firsts,
      first_keys.length,
      lengths.members,
      {{}, {first_keys.items.read, slots, size, hash_seed()}}};
}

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

  const group_lengths lengths = detail::check_key_limit(exec, found.device_value, &last->failed,
                                                        keys.length, limit, enough, op);
  const auto listed = detail::with_host_bound(
      exec, detail::source_flow<false>(pointer_reader<entry>{occupied}, lengths.groups), op);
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
                           lengths.members,
                           {{}, {{keys.items, {firsts}}, table.slots, table.size, table.seed}}};
}

/// The first item of each group. Later checks that go by the bound must not depend on the data.
template <dense_flow Flow, reader Keys>
auto first_items(const Flow& items, const key_groups<Keys>& groups, index_t most) {
  return detail::pick_items<false>(
      items, groups.firsts, {min_index(items.length.bound, most), groups.count.device_value});
}

}  // namespace sluice::detail::inline SLUICE_ABI
