#pragma once

#include <sluice/algorithms/keys/key_groups.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class KeyFn>
struct distinct_stage : materializing_stage {
  static constexpr const char* name = "distinct";
  KeyFn key_fn;

  template <any_execution Exec, any_flow Flow, any_demand Later>
  auto apply(Exec& exec, const Flow& in, const Later& later) const {
    return detail::with_packed_keys(
        exec, in, key_fn, name, [&](const auto& items, const auto& keys, const auto& /*key*/) {
          return detail::first_items(
              items, detail::find_key_groups<false>(exec, keys, later.most_items, name),
              later.most_items);
        });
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
