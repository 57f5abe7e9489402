#pragma once

#include <sluice/algorithms/keys/reduce_by_hash.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class KeyFn>
struct distinct_stage : materializing_stage {
  static constexpr const char* name = "distinct";
  KeyFn key_fn;

  template <any_execution Exec, any_flow Flow, any_demand Later>
  auto apply(Exec& exec, const Flow& in, const Later& later) const {
    auto key = detail::key_of<Exec::memory, typename Flow::value_type>(key_fn);
    if constexpr (check_hash_key<step_result_t<decltype(key), typename Flow::value_type>>()) {
      return detail::firsts_by_hash(exec, in, key, later.most_items, name);
    } else {
      return in;
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Keeps the first item of each key, in order, wherever the others stand. The key is the item, or
/// `key_fn(item)`.
template <detail::function_object KeyFn = detail::own_value>
[[nodiscard]] auto distinct(KeyFn key_fn = {}) {
  return detail::make_closure(detail::distinct_stage<KeyFn>{{}, std::move(key_fn)});
}

}  // namespace sluice::inline SLUICE_ABI
