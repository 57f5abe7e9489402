#pragma once

#include <sluice/flow/reducer.hpp>
#include <sluice/runtime/execution.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Whether the back end has `reduce_by_group` for this reducer.
template <any_execution Exec, reducer Reducer>
inline constexpr bool reduces_by_group = cpu_execution<Exec>;

/// Whether the back end has `fold_by_key`.
template <any_execution Exec>
inline constexpr bool folds_by_key = cpu_execution<Exec>;

/// The state of some items with one packed key, and the position of the first.
template <class Key, class State>
struct key_partial {
  index_t position;
  State state;
  Key key;
};

template <class Key, class State>
struct key_partials {
  const key_partial<Key, State>* data;
  extent length;
};

}  // namespace sluice::detail::inline SLUICE_ABI
