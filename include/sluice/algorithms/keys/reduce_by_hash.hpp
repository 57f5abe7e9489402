// The first item of each key, and a reduction of all its items.
#pragma once

#include <sluice/algorithms/keys/key_groups.hpp>
#include <sluice/algorithms/keys/reduce_groups.hpp>
#include <sluice/algorithms/keys/sum_columns.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <any_flow Firsts, reader Results>
struct keyed_results {
  Firsts firsts;
  Results results;
};

template <any_flow Firsts, reader Results>
keyed_results<Firsts, Results> make_keyed(const Firsts& firsts, const Results& results) {
  return {firsts, results};
}

/// Gives the groups of a bounded flow of packed keys, and a reader of each one's result. `terms`
/// has the same positions.
template <any_execution Exec, dense_flow Keys, dense_flow Terms, reducer Reducer>
auto reduce_packed(Exec& exec, const Keys& keys, const Terms& terms, const Reducer& fold,
                   index_t most, const extent& enough, const char* op) {
  const auto groups = detail::find_key_groups<true>(exec, keys, most, enough, op);
  group_reduction reduce(exec,
                         keys.template with_length<false>(groups.members).map(groups.group_of),
                         groups.count, op);
  return std::pair(groups, reduce(terms, fold).items);
}

template <class Key>
struct packed_key_step : step {
  Key key;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN auto operator()(const T& value) const {
    return pack_step<step_result_t<Key, T>>{}(key(value));
  }
};

struct partial_key_step : step {
  template <class Key, class State>
  SLUICE_FN Key operator()(const key_partial<Key, State>& partial) const {
    return partial.key;
  }
};

struct partial_state_step : step {
  SLUICE_DETAIL_MAY_CALL_HOST
  template <class Key, class State>
  SLUICE_FN State operator()(const key_partial<Key, State>& partial) const {
    return partial.state;
  }
};

template <class Key, class State>
auto flow_of(const key_partials<Key, State>& partials) {
  return detail::source_flow<false>(pointer_reader<key_partial<Key, State>>{partials.data},
                                    partials.length);
}

/// `reduce_packed`, for `key_partials` in the order of their first items.
template <any_execution Exec, class Key, class State, reducer Reducer>
auto reduce_partials(Exec& exec, const key_partials<Key, State>& partials, const Reducer& fold,
                     index_t most, const extent& enough, const char* op) {
  const auto all = detail::flow_of(partials);
  return detail::reduce_packed(exec, all.map(partial_key_step{}), all.map(partial_state_step{}),
                               state_reducer<Reducer>{fold}, most, enough, op);
}

template <class Partial>
struct first_position {
  const Partial* partials;
  sorted_position firsts;

  SLUICE_FN index_t operator()(index_t group) const { return partials[firsts(group)].position; }
};

/// `fold_by_key`, with the checks that the other route makes.
template <any_execution Exec, any_flow Flow, class Key, reducer Reducer>
auto partials_of(Exec& exec, Flow in, const Key& key, const Reducer& fold, index_t most,
                 const char* op) {
  if constexpr (!Exec::synchronizes) require_bound(exec, in.length.bound, op);
  if constexpr (!Exec::synchronizes || has_known_count<Flow>) check_entries(op, in.length.bound);
  return fold_by_key(exec, in, packed_key_step<Key>{{}, key}, fold, most);
}

/// `first_items`, for groups of partials.
template <any_flow Flow, class Key, class State, reader Keys>
auto first_items(const Flow& in, const key_partials<Key, State>& partials,
                 const key_groups<Keys>& groups, index_t most) {
  return detail::pick_items<false>(
      in, first_position<key_partial<Key, State>>{partials.data, groups.firsts},
      {min_index(in.length.bound, most), groups.count.device_value});
}

/// `key` is the step that gives an item's key. More than `most` keys are a capacity_error.
template <any_execution Exec, any_flow Flow, class Key, reducer Reducer>
auto reduce_by_hash(Exec& exec, const Flow& in, const Key& key, const Reducer& fold, index_t most,
                    const char* op) {
  if constexpr (folds_by_key<Exec>) {
    const auto partials = detail::partials_of(exec, in, key, fold, most, op);
    const auto [groups, results] =
        detail::reduce_partials(exec, partials, fold, most, in.length, op);
    return detail::make_keyed(detail::first_items(in, partials, groups, most), results);
  } else if constexpr (sums_by_key<Exec,
                                   step_result_t<packed_key_step<Key>, typename Flow::value_type>,
                                   sums_in<Reducer>>) {
    const auto items = detail::compact_items(exec, in, op);
    const extent length = detail::with_host_bound(exec, items, op).length;
    using read = record_reader<decltype(items.items), packed_key_step<Key>, Reducer>;
    const auto [sums, lengths] = detail::checked_key_sums(
        exec, detail::source_flow<false>(read{items.items, {{}, key}, fold}, length), most, length,
        op);
    const extent count{min_index(items.length.bound, most), lengths.groups.device_value};
    return detail::make_keyed(detail::pick_items<false>(items, sorted_position{sums.firsts}, count),
                              totals_reader<Reducer>{sums.totals, fold});
  } else {
    const auto items = detail::compact_items(exec, in, op);
    const auto keys = detail::packed_keys(detail::with_host_bound(exec, items, op).map(key));
    const auto [groups, results] =
        detail::reduce_packed(exec, keys, items, fold, most, keys.length, op);
    return detail::make_keyed(detail::first_items(items, groups, most), results);
  }
}

/// For finding the keys alone.
struct no_reducer {
  struct state {};
  using result = state;

  [[nodiscard]] SLUICE_FN static state identity() { return {}; }
  template <class T>
  [[nodiscard]] SLUICE_FN static state lift(const T& /*value*/) {
    return {};
  }
  [[nodiscard]] SLUICE_FN static state combine(state /*a*/, state /*b*/) { return {}; }
  [[nodiscard]] SLUICE_FN static result finish(state /*total*/) { return {}; }
};

/// The `firsts` of `reduce_by_hash`, with no reduction.
template <any_execution Exec, any_flow Flow, class Key>
auto firsts_by_hash(Exec& exec, const Flow& in, const Key& key, index_t most, const char* op) {
  if constexpr (folds_by_key<Exec>) {
    const auto partials = detail::partials_of(exec, in, key, no_reducer{}, most, op);
    const auto keys = detail::flow_of(partials).map(partial_key_step{});
    return detail::first_items(
        in, partials, detail::find_key_groups<false>(exec, keys, most, in.length, op), most);
  } else {
    const auto items = detail::compact_items(exec, in, op);
    const auto keys = detail::packed_keys(detail::with_host_bound(exec, items, op).map(key));
    return detail::first_items(
        items, detail::find_key_groups<false>(exec, keys, most, keys.length, op), most);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
