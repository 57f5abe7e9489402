#pragma once

#include <sluice/algorithms/segmented/linearize.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// It has `apply_to_segments(exec, segments, demand)`. A stage's gives segments again, and a
/// reduction's gives a flow.
template <class Part>
concept has_segmented_form = Part::has_segmented_form;

template <class Part>
concept may_empty_a_group = (per_item<Part> && !elementwise<Part>) || Part::drops_items;

/// It takes the members of such groups where they lie, and need not have them group after group.
template <class Part, class Groups>
concept takes_layout = per_item<Part> || Part::is_fold ||
                       (Part::reads_only_group && one_of<Groups, equal_groups, column_groups>);

/// As `lower_stages`, on the members of segments.
template <bool NeverEmpty, any_execution Exec, class Segments, any_demand Later>
auto lower_each(Exec& /*exec*/, const Segments& in, const Later& /*later*/) {
  return in.members;
}

template <bool NeverEmpty, any_execution Exec, class Segments, any_demand Later, part First,
          part... Rest>
auto lower_each(Exec& exec, const Segments& in, const Later& later, const First& first,
                const Rest&... rest) {
  constexpr bool stays_full = NeverEmpty && !may_empty_a_group<First>;
  if constexpr (per_item<First>) {
    const auto members = detail::apply_stage(exec, in.members, first, demand<true>{});
    return detail::lower_each<stays_full>(
        exec, detail::make_segments<Segments::sized>(members, in.groups), later, rest...);
  } else {
    exec.note_part(First::name);
    if constexpr (terminal<First>) {
      return first.template apply_to_segments<NeverEmpty>(exec, in, later);
    } else {
      using demanded = demand<Later::origins || traits_of<Rest...>.uses_origins,
                              Later::feeds_sink && (elementwise<Rest> && ...)>;
      return detail::lower_each<stays_full>(exec, first.apply_to_segments(exec, in, demanded{}),
                                            later, rest...);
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
                  "sluice: each(...) needs groups; put it straight after rows, columns, segments, "
                  "windows or chunk_by.");
    if constexpr (Flow::segmented) {
      auto groups = in.segments.groups;
      using given = decltype(groups);
      groups.count = in.length;  // take(n) may have shortened it
      const auto all = detail::make_segments<Flow::sized>(in.segments.members, groups);
      constexpr std::index_sequence_for<Parts...> parts;
      if constexpr (closure<Parts...>::is_ended && (takes_layout<Parts, given> && ...)) {
        return lower<full_grouping<given>>(exec, all, later, parts);
      } else {
        return lower<full_grouping<given>>(exec, detail::linearize_segments(exec, all), later,
                                           parts);
      }
    } else {
      return in;
    }
  }

 private:
  template <bool NeverEmpty, any_execution Exec, class Segments, any_demand Later,
            std::size_t... Is>
  auto lower(Exec& exec, const Segments& in, const Later& later,
             std::index_sequence<Is...> /*parts*/) const {
    return detail::lower_each<NeverEmpty>(exec, in, later, detail::part_at<Is>(body)...);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Runs `body` on every group, as on a whole sequence. If it ends in a reduction, there is a result
/// for each group; else the members come group after group.
template <detail::part... Parts>
[[nodiscard]] auto each(const detail::closure<Parts...>& body) {
  constexpr bool ends_well = ((detail::stage<Parts> || detail::has_segmented_form<Parts>) && ...);
  static_assert(ends_well,
                "sluice: the only terminal that each(...) takes is a reduction without .into; "
                "store the results after each(...).");
  constexpr bool is_known = ((detail::per_item<Parts> || detail::has_segmented_form<Parts>) && ...);
  static_assert(is_known || !ends_well,
                "sluice: each(...) takes per-item stages, filters, sorts, top_k, bottom_k, take, "
                "drop, enumerate, "
                "with_group and scans; move this stage out.");
  static_assert(detail::traits_of<Parts...>.placements == 0,
                "sluice: on(...) places a whole pipeline; move it out of each(...).");
  if constexpr (is_known) {
    return detail::make_closure(detail::each_stage<Parts...>{{}, body.parts});
  } else {
    return detail::make_closure(detail::refused_stage{});
  }
}

}  // namespace sluice::inline SLUICE_ABI
