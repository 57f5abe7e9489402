// Both `top_k` and `bottom_k`: the first k items in a standard order.
#pragma once

#include <sluice/algorithms/sort/segmented_sort.hpp>
#include <sluice/algorithms/sort/top_k_candidates.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class KeyFn, class Cmp>
struct first_k_stage : materializing_stage {
  static constexpr direction way = order_traits<Cmp, int>::way;
  static constexpr const char* name = way == direction::descending ? "top_k" : "bottom_k";
  static constexpr bool has_segmented_form = true;
  static constexpr bool drops_items = true;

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

  template <any_execution Exec, class Segments, any_demand Later>
  auto apply_to_segments(Exec& exec, const Segments& in, const Later& later) const {
    return detail::sort_segments(exec, in, key_fn, Cmp{}, k, later, name);
  }

 private:
  /// A flow that begins with the first k.
  template <any_demand Later, any_execution Exec, dense_flow Flow>
  auto best_first(Exec& exec, const Flow& in) const {
    const auto key = detail::key_of<Exec::memory, typename Flow::value_type>(key_fn);
    using key_type = step_result_t<std::remove_const_t<decltype(key)>, typename Flow::value_type>;
    if constexpr (radix_key<key_type>) {
      using order = radix_order<key_type, way>;
      const sort_bits_step<order, std::remove_const_t<decltype(key)>> to_bits{{}, key};
      const candidates found = detail::select_candidates(exec, in.map(to_bits), k, name);
      check_sort_size(name, found.length.bound);
      const auto few = detail::pick_items<false>(in, found.at, found.length);
      const auto sorted = [&](const auto& items) {
        return detail::sorted_by_key(exec, items, key, Cmp{}, Later{});
      };
      // If every item is a candidate, the sort may be able to read them where they are.
      if constexpr (array_behind<typename Flow::items_type, own_value>::value &&
                    std::is_same_v<KeyFn, own_value> && number<key_type> && !Later::origins) {
        if (found.at.tiles == nullptr) return sorted(in.template with_length<false>(found.length));
      }
      return sorted(few);
    } else {
      check_sort_size(name, in.length.bound);
      return detail::sorted_by_key(exec, in, key, Cmp{}, Later{});
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
