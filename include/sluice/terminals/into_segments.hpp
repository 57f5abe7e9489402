#pragma once

#include <sluice/algorithms/common_steps.hpp>
#include <sluice/algorithms/sort/sort.hpp>
#include <sluice/algorithms/store.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct in_some_segment_step : step {
  index_t segments;
  error_reporter outside;

  template <class Pair>
  SLUICE_FN bool operator()(const Pair& pair) const {
    const index_t group = detail::to_index(cuda::std::get<0>(pair));
    if (group >= 0 && group < segments) return true;
    outside.report(group, segments);
    return false;
  }
};

template <reader Pairs>
struct segment_start_step : step {
  Pairs sorted;
  extent length;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN index_t operator()(index_t group) const {
    return detail::partition_point(index_t{0}, length.get(), [&](index_t i) {
      return index_t{cuda::std::get<0>(sorted(i).value)} < group;
    });
  }
};

template <class T>
inline constexpr bool is_grouped_value = false;
template <std::integral Group, class Value>
inline constexpr bool is_grouped_value<cuda::std::tuple<Group, Value>> = true;

template <source Dest, source Starts>
struct into_segments_terminal : terminal_tag {
  static constexpr const char* name = "into_segments";
  static constexpr bool takes_key_and_value = true;
  static constexpr part_traits traits = traits_of<Dest, Starts>;
  static constexpr bool synchronizes = false;

  Dest dest;
  Starts starts;

  template <any_execution Exec, any_pipeline Pipeline>
  void launch(Exec& exec, const Pipeline& items) const {
    if constexpr (destination<Dest> && destination<Starts>) {
      const auto to_values = dest.open_sink(exec, name);
      const auto to_starts = starts.open_sink(exec, name);
      const auto in = items.template open_for<into_segments_terminal>(exec);
      constexpr bool is_grouped = is_grouped_value<typename decltype(in)::value_type>;
      static_assert(is_grouped,
                    "sluice: into_segments takes (group, value) items, where the group is an "
                    "integer; write zip(groups, values).");
      if constexpr (is_grouped) store_both(exec, in, to_values, to_starts);
    }
  }

 private:
  template <any_execution Exec, any_flow Flow, writer Values, writer Offsets>
  static void store_both(Exec& exec, Flow in, const sink<Values>& to_values,
                         const sink<Offsets>& to_starts) {
    using value = cuda::std::tuple_element_t<1, typename Flow::value_type>;
    const index_t segments = to_starts.limits.capacity - 1;
    if (segments < 0)
      raise({error_kind::size, name, "there is no room for offsets; n groups have n + 1"});
    if (segments > longest_sort)
      raise({error_kind::size, name, "there are {} groups, and the limit is {}"}, segments,
            longest_sort);
    const index_bounds<index_t> offset_bounds{
        min_index(in.length.bound, to_values.limits.capacity)};
    check_narrowing<typename Offsets::value_type>(name, offset_bounds);
    index_bounds<value> bounds;
    for (std::size_t leaf = 0; leaf < bounds.size(); ++leaf) bounds[leaf] = in.bounds[leaf + 1];

    const error_info outside{error_kind::index, name,
                             "the group {} is not one of the {} that the offsets have room for"};
    in.unordered = false;
    const auto pairs = detail::compact_and_bound(
        exec,
        in.filter(in_some_segment_step{{}, segments, exec.reporter(outside)})
            .map(cast_step<cuda::std::tuple<std::uint32_t, value>>{}),
        name);
    check_sort_size(name, pairs.length.bound);
    const auto sorted =
        detail::sorted_by_key(exec, pairs, element_step<0>{}, std::less<>{}, demand<>{});
    detail::store_checked(exec, name, sorted.map(element_step<1>{}, bounds), to_values);
    const segment_start_step<decltype(sorted.items)> start_of{{}, sorted.items, sorted.length};
    detail::store_checked(
        exec, name,
        detail::source_flow<true>(position_reader{}, {segments + 1}).map(start_of, offset_bounds),
        to_starts);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Takes (group, value) items in any order. Stores the values in `dest`, stably by group, and the
/// offsets for `segments(dest, starts)` in all the places of `starts`. It does not wait.
template <detail::meant_as_source Dest, detail::meant_as_source Starts>
[[nodiscard]] auto into_segments(Dest&& dest, Starts&& starts) {
  auto values = detail::as_destination(std::forward<Dest>(dest));
  auto offsets = detail::as_destination(std::forward<Starts>(starts));
  return detail::make_closure(detail::into_segments_terminal<decltype(values), decltype(offsets)>{
      {}, std::move(values), std::move(offsets)});
}

}  // namespace sluice::inline SLUICE_ABI
