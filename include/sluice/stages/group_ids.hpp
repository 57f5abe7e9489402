#pragma once

#include <sluice/algorithms/keys/key_groups.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class KeyFn>
struct group_ids_stage : positional_stage {
  static constexpr const char* name = "group_ids";
  KeyFn key_fn;

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    auto key = detail::key_of<Exec::memory, typename Flow::value_type>(key_fn);
    if constexpr (check_hash_key<step_result_t<decltype(key), typename Flow::value_type>>()) {
      const auto items = detail::compact_items(exec, in, name);
      auto keys = detail::packed_keys(detail::with_host_bound(exec, items, name).map(key));
      const auto groups = detail::find_key_groups<true>(exec, keys, unbounded, keys.length, name);
      keys.length = items.length;  // later checks that go by the bound must not depend on the data
      return keys.map(groups.group_of)
          .map(cast_step<index_t>{}, {max_index(items.length.bound - 1, 0)});
    } else {
      return in;
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Replaces each item by the place of its key among the distinct ones, in order of first
/// appearance. The key is the item, or `key_fn(item)`.
template <detail::function_object KeyFn = detail::own_value>
[[nodiscard]] auto group_ids(KeyFn key_fn = {}) {
  return detail::make_closure(detail::group_ids_stage<KeyFn>{{}, std::move(key_fn)});
}

}  // namespace sluice::inline SLUICE_ABI
