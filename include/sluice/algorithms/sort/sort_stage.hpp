#pragma once

#include <sluice/algorithms/sort/segmented_sort.hpp>
#include <sluice/algorithms/sort/sort.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Both `sort` and `sort_by`.
template <class KeyFn, class Cmp>
struct sort_stage : materializing_stage {
  static constexpr const char* name = std::is_same_v<KeyFn, own_value> ? "sort" : "sort_by";
  static constexpr bool has_segmented_form = true;
  KeyFn key_fn;
  Cmp cmp;

  template <any_execution Exec, any_flow Flow, any_demand Later>
  auto apply(Exec& exec, const Flow& in, const Later& later) const {
    const auto gapless = detail::compact_items(exec, in, name);
    const auto items = detail::with_host_bound(exec, gapless, name);
    check_sort_size(name, items.length.bound);
    const auto key = detail::key_of<Exec::memory, typename Flow::value_type>(key_fn);
    auto sorted = detail::sorted_by_key(exec, items, key, cmp, later);
    // Later checks that go by the bound must not depend on the data.
    sorted.length = gapless.length;
    return sorted;
  }

  template <any_execution Exec, class Segments, any_demand Later>
  auto apply_to_segments(Exec& exec, const Segments& in, const Later& later) const {
    return detail::sort_segments(exec, in, key_fn, cmp, all_members{}, later, name);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
