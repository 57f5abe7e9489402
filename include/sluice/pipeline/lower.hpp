// Lowering: each stage in turn makes the next flow, knowing what the later ones demand.
#pragma once

#include <sluice/flow/demand.hpp>
#include <sluice/flow/pair_items.hpp>
#include <sluice/pipeline/parts.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// The demand of `Stages` followed by what demands `Last`.
template <any_demand Last, stage... Stages>
using demand_before = demand<Last::origins || traits_of<Stages...>.uses_origins,
                             Last::feeds_sink && (elementwise<Stages> && ...)>;

/// A stage of this kind may turn the flow `In` into `Out`.
template <stage_kind Kind, class In, class Out>
concept keeps_to_kind =
    any_flow<Out> &&
    (Kind != stage_kind::elementwise ||
     (std::same_as<typename In::reader_type, typename Out::reader_type> &&
      In::filtered == Out::filtered && In::sized == Out::sized)) &&
    (Kind != stage_kind::filter ||
     (std::same_as<typename In::value_type, typename Out::value_type> && In::sized == Out::sized));

/// `in`, as `Part` may take it.
template <part Part, any_flow Flow>
auto input_for(const Flow& in) {
  if constexpr (Part::traits.takes_groups) {
    return in;
  } else if constexpr (requires { Part::takes_key_and_value; }) {
    return detail::pairs_as_tuples(detail::require_items(in));
  } else {
    return detail::require_items(in);
  }
}

template <any_execution Exec, any_flow Flow, stage Stage, any_demand Later>
auto apply_stage(Exec& exec, const Flow& in, const Stage& op, [[maybe_unused]] const Later& later) {
  if constexpr (Stage::traits.placements == 0) exec.note_part(Stage::name);
  if constexpr (Stage::kind == stage_kind::materializing) {
    check_operators<Exec, typename Flow::value_type>();
    return op.apply(exec, in, later);
  } else {
    static_assert(keeps_to_kind<Stage::kind, Flow, decltype(op.apply(exec, in))>,
                  "sluice: this stage does more than its kind allows; derive it from filter_stage "
                  "if it drops items, or from positional_stage if it moves them.");
    return op.apply(exec, in);
  }
}

/// The promise that the first of these stages makes about the number of its items.
inline index_t promised_items() { return unbounded; }

template <stage Next, stage... Rest>
index_t promised_items([[maybe_unused]] const Next& next, const Rest&... /*rest*/) {
  if constexpr (requires { next.most_items; }) {
    return next.most_items;
  } else {
    return unbounded;
  }
}

template <any_execution Exec, any_flow Flow, any_demand Last>
auto lower_stages(Exec& /*exec*/, const Flow& in, const Last& /*last*/) {
  return detail::as_demanded<Last>(in);
}

template <any_execution Exec, any_flow Flow, any_demand Last, stage Stage, stage... Rest>
auto lower_stages(Exec& exec, const Flow& in, const Last& last, const Stage& first,
                  const Rest&... rest) {
  const auto given =
      detail::input_for<Stage>(detail::as_demanded<demand_before<Last, Stage, Rest...>>(in));
  demand_before<Last, Rest...> later{last};
  later.most_items = detail::promised_items(rest...);
  const auto next = detail::apply_stage(exec, given, first, later);
  return detail::lower_stages(exec, next, last, rest...);
}

}  // namespace sluice::detail::inline SLUICE_ABI
