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

/// Keys whose order is that of their bits.
template <class Key, class Cmp>
concept sorts_by_bits =
    order_traits<Cmp, Key>::is_standard && radix_key<typename order_traits<Cmp, Key>::key_type>;

/// The flow of the members' keys, as unsigned integers in the same order.
template <class Cmp, dense_flow Members, class Key>
auto sort_bits_of(const Members& members, const Key& key) {
  using traits = order_traits<Cmp, step_result_t<Key, typename Members::value_type>>;
  using order = radix_order<typename traits::key_type, traits::way>;
  using converted = converted_key<typename traits::key_type, Key>;
  return members.map(sort_bits_step<order, converted>{{}, {{}, key}});
}

template <any_execution Exec, class Segments, dense_flow Bits, class Kept, any_demand Later>
auto sort_equal_groups(Exec& exec, const Segments& in, const extent& count, const Bits& bits,
                       [[maybe_unused]] Kept kept, const Later& later) {
  constexpr bool keeps_all = std::is_same_v<Kept, all_members>;
  const equal_groups rows{count, in.groups.size};
  index_t k = rows.size;
  if constexpr (!keeps_all) k = min_index(kept, k);

  const extent length = detail::derive_length<Segments::sized>(exec, count, items_in_groups{k});
  const auto members = detail::materialize_picks<Segments::sized>(
      exec, in.members, length, later, [&exec, bits, rows, k](const auto& out) {
        if (k == 0) return;
        if constexpr (keeps_all) {
          detail::sort_whole_rows(exec, bits, rows, out);
        } else {
          detail::first_of_rows(exec, bits, rows, k, out);
        }
      });
  return detail::make_segments<Segments::sized>(members, equal_groups{in.groups.count, k});
}

/// The members of groups of any sizes, with each group in order.
template <any_execution Exec, class Segments, class Key, class Cmp, any_demand Later>
auto sorted_members(Exec& exec, const Segments& in, [[maybe_unused]] const extent& count,
                    const Key& key, [[maybe_unused]] const Cmp& cmp,
                    [[maybe_unused]] const Later& later, [[maybe_unused]] const char* op) {
  using members = decltype(in.members);
  const extent& length = in.members.length;
  if constexpr (sorts_groups_apart<Exec> &&
                sorts_by_bits<step_result_t<Key, typename members::value_type>, Cmp>) {
    auto groups = in.groups;
    groups.count = count;
    return detail::materialize_picks<members::sized>(
        exec, in.members, length, later,
        [&exec, bits = detail::sort_bits_of<Cmp>(in.members, key), groups](const auto& out) {
          sort_groups(exec, bits, groups, out);
        });
  } else {
    const auto group_of = detail::find_member<member_fact::group>(exec, in, op);
    const auto by_key = detail::sorted_by_key(
        exec, detail::renumbered(in.members, std::array{length.bound}), key, cmp, demand<true>{});
    const sorted_position order{detail::regroup(exec, by_key, group_of)};
    return detail::pick_items<members::sized>(in.members, order, length);
  }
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
  if constexpr (std::derived_from<decltype(in.groups), equal_groups> &&
                sorts_by_bits<key_type, Cmp>) {
    return detail::sort_equal_groups(exec, in, count, detail::sort_bits_of<Cmp>(in.members, key),
                                     kept, later);
  } else if constexpr (std::is_same_v<Kept, all_members>) {
    return detail::make_segments<Segments::sized>(
        detail::sorted_members(exec, in, count, key, cmp, later, op), in.groups);
  } else {
    const auto sorted = detail::make_segments<Segments::sized>(
        detail::sorted_members(exec, in, count, key, cmp, demand<true>{}, op), in.groups);
    return detail::slice_segments(exec, sorted, {0, kept}, op);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
