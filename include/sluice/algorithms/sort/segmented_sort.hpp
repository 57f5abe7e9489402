// Sorts the members of each segment.
#pragma once

#include <sluice/algorithms/segmented/member_places.hpp>
#include <sluice/algorithms/sort/sort.hpp>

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

/// Sorts each of some linearized segments: all the members by key, and then stably by group. So no
/// mix of sizes is slower than another.
template <any_execution Exec, class Segments, class KeyFn, class Cmp>
auto sort_segments(Exec& exec, const Segments& given, const KeyFn& key_fn, const Cmp& cmp,
                   const char* op) {
  using number = std::uint32_t;
  const auto in = detail::compact_segments(exec, given, op);
  using members = decltype(in.members);
  const extent& length = in.members.length;
  check_sort_size(op,
                  max_index(length.bound, detail::group_numbers(exec, in.groups, op).length.bound));

  auto group_of = detail::find_member<member_fact::group>(exec, in, op);
  const auto key = detail::key_of<Exec::memory, typename members::value_type>(key_fn);
  const auto by_key = detail::sorted_by_key(
      exec, detail::renumbered(in.members, std::array{length.bound}), key, cmp, demand<true>{});
  auto* groups = exec.template temporary<number>(length.bound);
  auto* positions = exec.template temporary<number>(length.bound);
  detail::sort_columns<unsigned_order<number>>(
      exec, by_key, sort_column<number, of_origin_step<decltype(group_of)>>{{{}, group_of}, groups},
      sort_column<number, of_origin_step<own_value>>{{}, positions});
  return detail::make_segments<Segments::sized>(
      detail::pick_items<members::sized>(in.members, sorted_position{positions}, length),
      in.groups);
}

}  // namespace sluice::detail::inline SLUICE_ABI
