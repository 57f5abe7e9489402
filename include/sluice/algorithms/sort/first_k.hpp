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
    const auto all = detail::with_host_bound(exec, gapless, name);
    constexpr bool sized = decltype(gapless)::sized;
    const extent length = detail::limit_length<sized>(exec, gapless.length, k);
    const auto first_of = [all, length](const auto& best) {
      return all.template with_reader<sized>(best.items.read, length, all.bounds);
    };
    using needs = demand<Later::origins>;
    if constexpr (Later::feeds_sink && has_radix_keys<Exec, Flow>) {
      // With the sink at hand, the two routes need not give flows of one type.
      auto produce = [*this, &exec, all, first_of](const auto& pending, const auto& to) {
        const auto store_first = [&](const auto& best) {
          store_items(exec, detail::with_steps_of(pending, first_of(best)), to);
        };
        if (!is_few(k, all.length)) return store_first(best_first<needs>(exec, all));
        const candidate_position best = detail::least_few(exec, sort_bits<Exec>(all), k);
        store_first(detail::pick_items<false>(all, best, all.length));
      };
      using read = deferred_reader<typename Flow::value_type, decltype(produce)>;
      return in.template with_reader<sized>(read{produce}, length, in.bounds);
    } else {
      return in.template with_reader<sized>(best_first<needs>(exec, all).items.read, length,
                                            in.bounds);
    }
  }

  template <any_execution Exec, class Segments, any_demand Later>
  auto apply_to_segments(Exec& exec, const Segments& in, const Later& later) const {
    return detail::sort_segments(exec, in, key_fn, Cmp{}, k, later, name);
  }

 private:
  template <any_execution Exec, any_flow Flow>
  using key_step_t = decltype(detail::key_of<Exec::memory, typename Flow::value_type>(
      std::declval<const KeyFn&>()));

  template <any_execution Exec, any_flow Flow>
  using sort_key_t = step_result_t<key_step_t<Exec, Flow>, typename Flow::value_type>;

  template <any_execution Exec, any_flow Flow>
  static constexpr bool has_radix_keys = radix_key<sort_key_t<Exec, Flow>>;

  template <any_execution Exec, dense_flow Flow>
  auto sort_bits(const Flow& in) const {
    using order = radix_order<sort_key_t<Exec, Flow>, way>;
    return in.map(sort_bits_step<order, key_step_t<Exec, Flow>>{
        {}, detail::key_of<Exec::memory, typename Flow::value_type>(key_fn)});
  }

  /// A flow that begins with the first k.
  template <any_demand Later, any_execution Exec, dense_flow Flow>
  auto best_first(Exec& exec, const Flow& in) const {
    const auto key = detail::key_of<Exec::memory, typename Flow::value_type>(key_fn);
    if constexpr (has_radix_keys<Exec, Flow>) {
      const candidates found = detail::select_candidates(exec, sort_bits<Exec>(in), k, name);
      check_sort_size(name, found.length.bound);
      const auto few = detail::pick_items<false>(in, found.at, found.length);
      const auto sorted = [&](const auto& items) {
        return detail::sorted_by_key(exec, items, key, Cmp{}, Later{});
      };
      // If every item is a candidate, the sort may be able to read them where they are.
      if constexpr (array_behind<typename Flow::items_type, own_value>::value &&
                    std::is_same_v<KeyFn, own_value> && number<sort_key_t<Exec, Flow>> &&
                    !Later::origins) {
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
