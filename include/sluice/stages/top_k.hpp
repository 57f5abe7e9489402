#pragma once

#include <functional>
#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/lengths.hpp>
#include <sluice/algorithms/sort/radix_sort.hpp>
#include <sluice/algorithms/sort/sort.hpp>
#include <sluice/algorithms/sort/top_k_candidates.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class KeyFn>
struct top_k_stage : materializing_stage {
  static constexpr const char* name = "top_k";

  index_t k;
  KeyFn key_fn;

  template <any_execution Exec, any_flow Flow, any_demand Later>
  auto apply(Exec& exec, const Flow& in, const Later& /*later*/) const {
    const auto gapless = detail::compact_items(exec, in, name);
    const auto best =
        best_first<demand<Later::origins>>(exec, detail::with_host_bound(exec, gapless, name));
    constexpr bool sized = decltype(gapless)::sized;
    const extent length = detail::limit_length<sized>(exec, gapless.length, k);
    return in.template with_reader<sized>(best.items.read, length, in.bounds);
  }

 private:
  /// A flow that begins with the first k.
  template <any_demand Later, any_execution Exec, dense_flow Flow>
  auto best_first(Exec& exec, const Flow& in) const {
    const auto key = detail::key_of<Exec::memory, typename Flow::value_type>(key_fn);
    using key_type = step_result_t<std::remove_const_t<decltype(key)>, typename Flow::value_type>;
    if constexpr (radix_key<key_type>) {
      using order = radix_order<key_type, direction::descending>;
      const sort_bits_step<order, std::remove_const_t<decltype(key)>> to_bits{{}, key};
      const candidates found = detail::select_candidates(exec, in.map(to_bits), k, name);
      check_sort_size(name, found.length.bound);
      const auto few = detail::pick_items<false>(in, found.at, found.length);
      return detail::sorted_by_key(exec, few, key, std::greater<>{}, Later{});
    } else {
      check_sort_size(name, in.length.bound);
      return detail::sorted_by_key(exec, in, key, std::greater<>{}, Later{});
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// The `k` items with the largest `key_fn(item)`, largest first. Ties go to the earliest, and NaN
/// comes last.
template <std::copy_constructible KeyFn>
[[nodiscard]] auto top_k(index_t k, KeyFn key_fn) {
  return detail::make_closure(
      detail::top_k_stage<KeyFn>{{}, detail::checked_size("top_k", k), std::move(key_fn)});
}

/// The `k` largest items, largest first.
[[nodiscard]] inline auto top_k(index_t k) { return sluice::top_k(k, detail::own_value{}); }

}  // namespace sluice::inline SLUICE_ABI
