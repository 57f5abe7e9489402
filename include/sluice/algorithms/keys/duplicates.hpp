// The entries of a table that repeat an earlier key, for joins. Only those are sorted, so a table
// of distinct keys pays little.
#pragma once

#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/keys/key_steps.hpp>
#include <sluice/algorithms/sort/radix_sort.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct duplicate_lists {
  std::uint32_t* entries;  // by key, and then in order
  std::uint32_t* ends;     // those of first entry e are from ends[2 * e] to ends[2 * e + 1]
  index_t* total;          // if it is 0, the others are not written

  static duplicate_lists allocate(execution& exec, index_t table_entries) {
    return {exec.temporary<std::uint32_t>(table_entries),
            exec.temporary<std::uint32_t>(2 * table_entries), exec.temporary<index_t>(1)};
  }

  /// How many entries have the key of a first one.
  [[nodiscard]] SLUICE_FN index_t matches(index_t first) const {
    return *total == 0 ? 1 : index_t{1} + (ends[(2 * first) + 1] - ends[2 * first]);
  }

  [[nodiscard]] SLUICE_FN index_t match(index_t first, index_t number) const {
    return number == 0 ? first : entries[ends[2 * first] + number - 1];
  }
};

/// From an entry to the first one with its key.
template <reader Keys>
struct first_entry_step : step {
  key_table<Keys> table;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN std::uint32_t operator()(index_t entry) const {
    return static_cast<std::uint32_t>(table.find(table.keys(entry).value));
  }
};

template <reader Keys>
struct is_duplicate_step : step {
  first_entry_step<Keys> first;

  SLUICE_FN bool operator()(index_t entry) const { return first(entry) != entry; }
};

template <reader Keys>
struct entries_to_test {
  key_table<Keys> table;
  extent entries;

  SLUICE_FN index_t operator()() const {
    return entries.get() == 0 || table.summary().repeats() == 0 ? 0 : entries.get();
  }
};

struct ends_to_clear {
  extent entries;
  const index_t* duplicates;

  SLUICE_FN index_t operator()() const { return *duplicates == 0 ? 0 : 2 * entries.get(); }
};

/// Takes each duplicate's first entry, in sorted order.
struct mark_list_ends {
  duplicate_lists lists;
  const std::uint32_t* firsts;

  SLUICE_FN void operator()(const item<std::uint32_t>& in) const {
    std::uint32_t* const own = lists.ends + (2 * index_t{in.value});
    const index_t next = in.position + 1;
    if (next == 1 || firsts[next - 2] != in.value) own[0] = static_cast<std::uint32_t>(next - 1);
    if (next == *lists.total || firsts[next] != in.value) own[1] = static_cast<std::uint32_t>(next);
  }
};

/// For a table that `fill_table` gave.
template <any_execution Exec, reader Keys>
void list_duplicates(Exec& exec, const key_table<Keys>& table, const extent& entries,
                     const duplicate_lists& lists) {
  using entry = std::uint32_t;
  const index_t bound = entries.bound;
  const first_entry_step<Keys> first{{}, table};
  auto* found = exec.template temporary<entry>(bound);
  const extent tested = detail::stored_length(exec, bound, entries_to_test<Keys>{table, entries});
  store_items(exec,
              detail::source_flow<false>(position_reader{}, tested)
                  .filter(is_duplicate_step<Keys>{{}, first}),
              detail::make_sink(pointer_writer<entry>{found},
                                room_for(bound, {}, length_ref(lists.total))));

  const extent duplicates{bound, lists.total};
  auto* firsts = exec.template temporary<entry>(bound);
  detail::sort_columns<unsigned_order<entry>>(
      exec, detail::source_flow<false>(pointer_reader<entry>{found}, duplicates),
      sort_column<entry, first_entry_step<Keys>>{first, firsts},
      sort_column<entry, own_value>{{}, lists.entries});
  detail::fill_array(exec, lists.ends,
                     detail::stored_length(exec, 2 * bound, ends_to_clear{entries, lists.total}),
                     entry{0});
  for_each_item(exec, detail::source_flow<false>(pointer_reader<entry>{firsts}, duplicates),
                mark_list_ends{lists, firsts});
}

}  // namespace sluice::detail::inline SLUICE_ABI
