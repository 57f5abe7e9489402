// Sorts a flow by a key: chooses between the radix sort and the merge sort.
#pragma once

#include <sluice/algorithms/materialize_arrays.hpp>
#include <sluice/algorithms/sort/merge_sort.hpp>
#include <sluice/base/convert.hpp>
#include <sluice/functional/order_traits.hpp>
#include <sluice/pipeline/parts.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class To, class Key>
struct converted_key : step {
  Key key;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN To operator()(const T& value) const {
    return detail::convert<To>(key(value));
  }
};

template <any_execution Exec, dense_flow Flow, class Key, class Cmp, any_demand Later>
auto sorted_by_key(Exec& exec, const Flow& in, const Key& key, const Cmp& cmp, const Later& later) {
  using key_type = step_result_t<Key, typename Flow::value_type>;
  using order = order_traits<Cmp, key_type>;
  const auto merged = [&](const auto& before) {
    if constexpr (std::is_same_v<Key, own_value> && light_value<key_type> && !Later::origins) {
      return detail::materialize_arrays(exec, in, later, [&exec, in, before](auto& arrays) {
        return detail::merge_sorted(exec, in, before, arrays);
      });
    } else {
      return detail::pick_items<Flow::sized>(in, detail::merge_order(exec, in.map(key), before),
                                             in.length);
    }
  };
  if constexpr (!order::is_standard) {
    static_assert(!ignores_second<Cmp>,
                  "sluice: a comparator compares _1 with _2, and this is a key; sort by a key with "
                  "sort_by(key).");
    static_assert(accepts<Cmp, key_type, key_type> || promotes_halves<Cmp, key_type, key_type>,
                  "sluice: this comparator cannot take these keys; give it two parameters, each "
                  "for one whole key, by value or by const reference.");
    return merged(detail::bind_order<Exec::memory, key_type>(cmp));
  } else if constexpr (!std::is_same_v<typename order::key_type, key_type>) {
    return detail::sorted_by_key(exec, in, converted_key<typename order::key_type, Key>{{}, key},
                                 cmp, later);
  } else if constexpr (radix_key<key_type>) {
    return detail::materialize_arrays(exec, in, later, [&exec, in, key](auto& arrays) {
      return detail::radix_sorted<radix_order<key_type, order::way>, Later::origins>(exec, in, key,
                                                                                     arrays);
    });
  } else if constexpr (has_less<key_type>) {
    return merged(detail::bind_order<Exec::memory, key_type>(cmp));
  } else {
    static_assert(never<key_type>,
                  "sluice: these keys have no operator<; give a comparator, or a key function.");
    return in;
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
