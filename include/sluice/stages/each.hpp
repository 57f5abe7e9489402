#pragma once

#include <sluice/algorithms/segmented/linearize.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// It has `apply_to_segments(exec, segments, demand)`. A stage's gives segments again, and a
/// reduction's gives a flow.
template <class Part>
concept has_segmented_form = Part::has_segmented_form;

/// As `lower_stages`, on the members of segments.
template <any_execution Exec, class Segments, any_demand Later, part First, part... Rest>
auto lower_each(Exec& exec, const Segments& in, const Later& later, const First& first,
                const Rest&... rest) {
  if constexpr (per_item<First>) {
    const auto members = detail::apply_stage(exec, in.members, first, demand<true>{});
    return detail::lower_each(exec, detail::make_segments<Segments::sized>(members, in.groups),
                              later, rest...);
  } else {
    exec.note_part(First::name);
    if constexpr (terminal<First>) {
      return first.apply_to_segments(exec, in, later);
    } else if constexpr (sizeof...(Rest) == 0) {
      return first.apply_to_segments(exec, in, later).members;
    } else {
      using demanded = demand<Later::origins || traits_of<Rest...>.uses_origins>;
      return detail::lower_each(exec, first.apply_to_segments(exec, in, demanded{}), later,
                                rest...);
    }
  }
}

template <part... Parts>
struct each_stage : materializing_stage {
  static constexpr const char* name = "each";
  static constexpr part_traits traits = traits_of<Parts...> + part_traits{.takes_groups = true};
  part_list<Parts...> body;

  template <any_execution Exec, any_flow Flow, any_demand Later>
  auto apply(Exec& exec, const Flow& in, const Later& later) const {
    static_assert(Flow::segmented,
                  "sluice: each(...) needs groups; put it straight after rows(m), columns(m) or "
                  "segments(range, offsets).");
    if constexpr (Flow::segmented) {
      auto groups = in.segments.groups;
      groups.count = in.length;  // take(n) may have shortened it
      const auto all = detail::make_segments<Flow::sized>(in.segments.members, groups);
      if constexpr (((stage<Parts> && !per_item<Parts>) || ...)) {
        return lower(exec, detail::linearize_segments(exec, all), later,
                     std::index_sequence_for<Parts...>{});
      } else {
        return lower(exec, all, later, std::index_sequence_for<Parts...>{});
      }
    } else {
      return in;
    }
  }

 private:
  template <any_execution Exec, class Segments, any_demand Later, std::size_t... Is>
  auto lower(Exec& exec, const Segments& in, const Later& later,
             std::index_sequence<Is...> /*parts*/) const {
    return detail::lower_each(exec, in, later, detail::part_at<Is>(body)...);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Runs `body` on every group of `rows`, `columns` or `segments`. It is any per-item stages,
/// filters and scans, and ends in a reduction or a scan. The results come group after group.
template <detail::part... Parts>
[[nodiscard]] auto each(const detail::closure<Parts...>& body) {
  constexpr bool ends_well =
      detail::has_segmented_form<typename detail::closure<Parts...>::last_part>;
  static_assert(ends_well,
                "sluice: the body of each(...) must end in inclusive_scan, exclusive_scan, or a "
                "reduction without .into; store the results after each(...).");
  constexpr bool is_known = ((detail::per_item<Parts> || detail::has_segmented_form<Parts>) && ...);
  static_assert(is_known || !ends_well,
                "sluice: only per-item stages and filters can come before the reduction or scan "
                "inside each(...); move this stage out, or sort and use reduce_by_key.");
  static_assert(detail::traits_of<Parts...>.placements == 0,
                "sluice: on(...) places a whole pipeline; move it out of each(...).");
  if constexpr (ends_well && is_known) {
    return detail::make_closure(detail::each_stage<Parts...>{{}, body.parts});
  } else {
    return detail::make_closure(detail::refused_stage{});
  }
}

}  // namespace sluice::inline SLUICE_ABI
