// Sorts the members of each segment.
#pragma once

#include <concepts>
#include <sluice/algorithms/materialize_picks.hpp>
#include <sluice/algorithms/segmented/member_places.hpp>
#include <sluice/algorithms/segmented/slice.hpp>
#include <sluice/algorithms/sort/order_rows.hpp>
#include <sluice/algorithms/sort/sort.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// In place of the number of members to keep.
struct all_members {};

/// Groups of one size, and keys whose order is that of their bits.
template <class Groups, class Key, class Cmp>
concept sorts_as_rows =
    std::derived_from<Groups, equal_groups> && order_traits<Cmp, Key>::is_standard &&
    radix_key<typename order_traits<Cmp, Key>::key_type>;

template <class Order, any_execution Exec, class Segments, class Key, class Kept, any_demand Later>
auto sort_equal_groups(Exec& exec, const Segments& in, const extent& count, const Key& key,
                       [[maybe_unused]] Kept kept, const Later& later) {
  constexpr bool keeps_all = std::is_same_v<Kept, all_members>;
  const equal_groups rows{count, in.groups.size};
  index_t k = rows.size;
  if constexpr (!keeps_all) k = min_index(kept, k);
  using converted = converted_key<typename Order::key_type, Key>;
  const auto bits = in.members.map(sort_bits_step<Order, converted>{{}, {{}, key}});

  const extent length = detail::derive_length<Segments::sized>(exec, count, items_in_groups{k});
  const auto members = detail::materialize_picks<Segments::sized>(
      exec, in.members, length, later, [&exec, bits, rows, k](const auto& out) {
        if (k == 0) return;
        if constexpr (keeps_all) {
          detail::sort_rows(exec, bits, rows, k, out);
        } else {
          detail::least_in_rows(exec, bits, rows, k, out);
        }
      });
  return detail::make_segments<Segments::sized>(members, equal_groups{in.groups.count, k});
}

/// Sorts each of some linearized segments, and keeps the first `kept` members of each.
template <any_execution Exec, class Segments, class KeyFn, class Cmp,
          one_of<index_t, all_members> Kept, any_demand Later>
auto sort_segments(Exec& exec, const Segments& given, const KeyFn& key_fn, const Cmp& cmp,
                   [[maybe_unused]] Kept kept, [[maybe_unused]] const Later& later,
                   const char* op) {
  const auto in = detail::compact_segments(exec, given, op);
  using members = decltype(in.members);
  const extent& length = in.members.length;
  const extent count = detail::group_numbers(exec, in.groups, op).length;
  check_sort_size(op, max_index(length.bound, count.bound));

  auto key = detail::key_of<Exec::memory, typename members::value_type>(key_fn);
  using key_type = step_result_t<decltype(key), typename members::value_type>;
  if constexpr (sorts_as_rows<decltype(in.groups), key_type, Cmp>) {
    using order = order_traits<Cmp, key_type>;
    return detail::sort_equal_groups<radix_order<typename order::key_type, order::way>>(
        exec, in, count, key, kept, later);
  } else {
    const auto group_of = detail::find_member<member_fact::group>(exec, in, op);
    const auto by_key = detail::sorted_by_key(
        exec, detail::renumbered(in.members, std::array{length.bound}), key, cmp, demand<true>{});
    const sorted_position order{detail::regroup(exec, by_key, group_of)};
    const auto sorted = detail::make_segments<Segments::sized>(
        detail::pick_items<members::sized>(in.members, order, length), in.groups);
    if constexpr (std::is_same_v<Kept, all_members>) {
      return sorted;
    } else {
      return detail::slice_segments(exec, sorted, {0, kept}, op);
    }
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
