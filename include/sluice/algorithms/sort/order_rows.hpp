// The least few, or all, of each row of unsigned integers, in order.
#pragma once

#include <sluice/algorithms/segmented/member_places.hpp>
#include <sluice/algorithms/sort/radix_sort.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// `find(origin)`, in the 32 bits that sorts carry.
template <class Find>
struct of_origin_step : step {
  static constexpr bool reads_value = false;
  static constexpr bool reads_origin = true;

  Find find;

  template <class T>
  SLUICE_FN std::uint32_t operator()(const T& /*value*/, index_t origin) const {
    return static_cast<std::uint32_t>(find(origin));
  }
};

/// Takes members in the order of their keys, whose origins are their positions. Gives those
/// positions group by group. So no mix of sizes is slower than another.
template <any_execution Exec, dense_flow Flow, class GroupOf>
const std::uint32_t* regroup(Exec& exec, const Flow& by_key, const GroupOf& group_of) {
  using number = std::uint32_t;
  auto* groups = exec.template temporary<number>(by_key.length.bound);
  auto* positions = exec.template temporary<number>(by_key.length.bound);
  detail::sort_columns<unsigned_order<number>>(
      exec, by_key, sort_column<number, of_origin_step<GroupOf>>{{{}, group_of}, groups},
      sort_column<number, of_origin_step<own_value>>{{}, positions});
  return positions;
}

template <any_execution Exec>
extent length_of_rows(Exec& exec, const extent& rows, index_t width) {
  if (rows.device_value == nullptr) return {rows.bound * width};
  return detail::derive_length<false>(exec, rows, items_in_groups{width});
}

/// `sort_short_rows`, for rows of any width.
template <any_execution Exec, dense_flow Keys, writer Writer>
void sort_rows(Exec& exec, const Keys& keys, const equal_groups& rows, index_t k,
               const Writer& out) {
  if (rows.size <= longest_short_row) return sort_short_rows(exec, keys, rows, k, out);
  auto* by_key = exec.template temporary<std::uint32_t>(keys.length.bound);
  detail::sort_by_bits(exec, keys, by_key);
  const auto positions = detail::source_flow<false>(position_reader{}, keys.length);
  const std::uint32_t* sorted = detail::regroup(
      exec, detail::pick_items<false>(positions, sorted_position{by_key}, keys.length),
      divided_position<false>{fixed_divisor(rows.size)});
  const auto kept = detail::pick_items<false>(
      detail::source_flow<false>(pointer_reader<std::uint32_t>{sorted}, keys.length),
      strided_stretches{fixed_divisor(k), rows.size}, detail::length_of_rows(exec, rows.count, k));
  for_each_item(exec, kept, store_at_position<Writer>{{out, room_for(unbounded)}});
}

/// `sort_rows`, for a k that may be far under the width.
template <any_execution Exec, dense_flow Keys, writer Writer>
void first_of_rows(Exec& exec, const Keys& keys, const equal_groups& rows, index_t k,
                   const Writer& out) {
  if (is_few_of_row(rows.size, k)) return least_in_rows(exec, keys, rows, k, out);
  detail::sort_rows(exec, keys, rows, k, out);
}

/// `sort_rows`, with a k that is the width.
template <any_execution Exec, dense_flow Keys, writer Writer>
void sort_whole_rows(Exec& exec, const Keys& keys, const equal_groups& rows, const Writer& out) {
  if constexpr (sorts_groups_apart<Exec>) {
    if (rows.size > longest_short_row && rows.size <= longest_merged_row)
      return sort_groups(exec, keys, rows, out);
  }
  detail::sort_rows(exec, keys, rows, rows.size, out);
}

}  // namespace sluice::detail::inline SLUICE_ABI
