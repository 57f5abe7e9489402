// What the stages that look keys up share.
#pragma once

#include <sluice/algorithms/contiguous.hpp>
#include <sluice/algorithms/keys/duplicates.hpp>
#include <sluice/algorithms/keys/key_index.hpp>
#include <sluice/algorithms/lookup_table.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Stands in for a table that was refused, so that one error is all there is.
struct refused_index {};

/// A table that each run builds anew, from a source or a pipeline. Any other kind of table has the
/// same members.
template <source Source>
struct temporary_table {
  static constexpr part_traits traits = table_traits<Source>;
  Source keys;

  template <bool Origins, any_execution Exec>
  auto open_index(Exec& exec, const char* op) const {
    const auto opened =
        detail::require_items(keys.open(exec, demand<Origins>{{source_use::table}}));
    using key = typename decltype(opened)::value_type;
    if constexpr (check_hash_key<key>()) {
      const auto packed = detail::packed_keys(
          detail::compact_and_bound(exec, detail::as_demanded<demand<Origins>>(opened), op));
      check_entries(op, packed.length.bound);
      const auto table = detail::fill_table(
          exec, packed, exec.template temporary<table_slot>(table_room(packed.length.bound)),
          hash_seed());
      return key_index<key, decltype(packed.items)>{table, packed.length, opened.origins.largest()};
    } else {
      return refused_index{};
    }
  }

  template <any_execution Exec, hash_key K, reader Keys>
  static duplicate_lists open_duplicates(Exec& exec, const key_index<K, Keys>& index) {
    const auto lists = duplicate_lists::allocate(exec, index.entries.bound);
    detail::list_duplicates(exec, index.table, index.entries, lists);
    return lists;
  }
};

/// A table that is built already specialises this with `static auto adapt(R&&)`.
template <class R>
struct table_adapter {};

template <class R>
concept built_table =
    requires(R&& r) { table_adapter<std::remove_cvref_t<R>>::adapt(std::forward<R>(r)); };

template <class R>
auto as_key_table(R&& table) {
  if constexpr (built_table<R>) {
    return table_adapter<std::remove_cvref_t<R>>::adapt(std::forward<R>(table));
  } else {
    return temporary_table<source_t<R>>{detail::as_inner_source(std::forward<R>(table))};
  }
}

template <class R>
concept const_key_table = built_table<const R&> || const_source<R>;

/// Not a temporary range of other things than keys, as in a user's own `join(split(text))`.
template <class R>
concept forwarded_key_table = (built_table<R> && !std::is_lvalue_reference_v<R>) ||
                              (forwarded_source<R> && (source<std::remove_cvref_t<R>> || !requires {
                                 typename std::remove_cvref_t<R>::value_type;
                               } || hash_key<typename std::remove_cvref_t<R>::value_type>));

/// From an item to the first entry that matches it, or -1.
template <class Index, class Key>
struct first_match_step : step {
  Index index;
  Key key;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN index_t operator()(const T& value) const {
    return index.first_match(key(value));
  }
};

template <any_flow Flow, class Key, class Use>
auto use_index(const Flow& in, refused_index /*index*/, const Key& /*key*/, const Use& /*use*/) {
  return in;
}

template <any_flow Flow, hash_key K, reader Keys, class Key, class Use>
auto use_index([[maybe_unused]] const Flow& in, const key_index<K, Keys>& index, const Key& key,
               const Use& use) {
  if constexpr (check_hash_key<K, step_result_t<Key, typename Flow::value_type>>()) {
    return use(first_match_step<key_index<K, Keys>, Key>{{}, index, key});
  } else {
    return in;
  }
}

/// Gives `use(first_match_step)`, or `in` if the keys were refused.
template <bool Origins, any_execution Exec, any_flow Flow, class Table, class KeyFn, class Use>
auto with_matcher(Exec& exec, const Flow& in, const Table& table, const KeyFn& key_fn,
                  const char* op, const Use& use) {
  return detail::use_index(in, table.template open_index<Origins>(exec, op),
                           detail::key_of<Exec::memory, typename Flow::value_type>(key_fn), use);
}

/// The closure of a `Stage<Flag, table, key function>`.
template <template <bool, class, class> class Stage, bool Flag, class Table, class KeyFn>
auto make_match(Table&& table, KeyFn key_fn) {
  auto inner = detail::as_key_table(std::forward<Table>(table));
  return detail::make_closure(
      Stage<Flag, decltype(inner), KeyFn>{{}, std::move(inner), std::move(key_fn)});
}

/// Defines `name(table)` and `name(table, key_fn)`.
#define SLUICE_DETAIL_MATCH_STAGE(name, Stage, flag)                                    \
  SLUICE_DETAIL_TABLE_STAGE(name, detail::const_key_table, detail::forwarded_key_table, \
                            detail::own_value, detail::make_match<Stage, flag>)

}  // namespace sluice::detail::inline SLUICE_ABI
