// Finds the runs of equal adjacent keys.
#pragma once

#include <sluice/algorithms/common_steps.hpp>
#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/pairs.hpp>
#include <sluice/algorithms/window.hpp>
#include <sluice/backend/common/scan_op.hpp>
#include <sluice/base/convert.hpp>
#include <sluice/flow/grouping.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class T>
concept comparable_key = requires(const T& key) { static_cast<bool>(key == key); };

/// Whether `T` can be a key. If not, this is the compile error.
template <class T>
constexpr bool check_key() {
  static_assert(comparable_key<T>,
                "sluice: runs are found with ==, which these keys lack; define it, or transform "
                "the keys to something that has it.");
  return comparable_key<T>;
}

/// Whether `T` is a (key, value) pair. If not, this is the compile error.
template <class T>
constexpr bool check_keyed() {
  static_assert(is_pair<T>,
                "sluice: a by_key stage takes (key, value) items; write zip(keys, values), with a "
                "zip inside it for several keys or values.");
  if constexpr (is_pair<T>) {
    return detail::check_key<cuda::std::tuple_element_t<0, T>>();
  } else {
    return false;
  }
}

template <any_flow Flow>
auto keys_of(const Flow& pairs) {
  index_bounds<cuda::std::tuple_element_t<0, typename Flow::value_type>> bounds{};
  for (std::size_t leaf = 0; leaf < bounds.size(); ++leaf) bounds[leaf] = pairs.bounds[leaf];
  return pairs.map(element_step<0>{}, bounds);
}

template <any_flow Flow>
auto values_of(const Flow& pairs) {
  return pairs.map(element_step<1>{});
}

/// Takes the items of `with_previous`.
struct starts_run_step : step {
  static constexpr bool reads_position = true;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class Key>
  SLUICE_FN bool operator()(const cuda::std::tuple<Key, Key>& keys, index_t position) const {
    return position == 0 || !static_cast<bool>(cuda::std::get<0>(keys) == cuda::std::get<1>(keys));
  }
};

/// Filters out all but the first key of each run.
template <dense_flow Flow>
auto first_of_each_run(const Flow& keys) {
  return detail::with_previous(keys).filter(starts_run_step{}).map(element_step<1>{}, keys.bounds);
}

template <class Total>
struct flag_runs_step : step {
  static constexpr bool reads_position = true;

  template <class Keys, class Value>
  SLUICE_FN flagged<Total> operator()(const cuda::std::tuple<Keys, Value>& in,
                                      index_t position) const {
    return {detail::convert<Total>(cuda::std::get<1>(in)),
            starts_run_step{}(cuda::std::get<0>(in), position)};
  }
};

/// The values of (key, value) items, as `Total`, flagged where a run starts.
template <class Total, dense_flow Flow>
auto flag_runs(const Flow& pairs) {
  return detail::pair_keys_with(detail::with_previous(detail::keys_of(pairs)),
                                detail::values_of(pairs).items)
      .map(flag_runs_step<Total>{});
}

template <reader Keys>
struct with_key_step : step {
  static constexpr bool reads_position = true;
  Keys keys;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class Total>
  SLUICE_FN cuda::std::tuple<read_t<Keys>, Total> operator()(const Total& total,
                                                             index_t position) const {
    return {keys(position).value, total};
  }
};

/// (key, total) items. It is a step, so the totals may still be deferred.
template <dense_flow Totals, dense_flow Keys>
auto with_keys(const Totals& totals, const Keys& keys) {
  return totals.map(with_key_step<typename Keys::items_type>{{}, keys.items},
                    detail::join_bounds(keys.bounds, totals.bounds));
}

/// The runs as a `grouping`.
struct run_groups {
  extent count;
  position_array starts;
  extent items;

  [[nodiscard]] SLUICE_FN index_t offset(index_t number) const {
    return number < count.get() ? starts[number] : items.get();
  }
  [[nodiscard]] SLUICE_FN interval span(index_t number) const {
    return {starts[number], offset(number + 1)};
  }
};

/// Gives each run's first key, as an unfiltered flow, and the runs.
template <any_execution Exec, dense_flow Flow>
auto find_runs(Exec& exec, const Flow& keys, const char* op) {
  const auto firsts = detail::compact(exec, detail::first_of_each_run(keys), op);
  return std::pair(firsts, run_groups{firsts.length, detail::kept_positions(firsts), keys.length});
}

}  // namespace sluice::detail::inline SLUICE_ABI
