// Aggregates: what `reduce_all` and `group_by` take.
#pragma once

#include <sluice/algorithms/reduce/branches.hpp>
#include <sluice/algorithms/reduce/reduction.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class Part>
concept fold_terminal = terminal<Part> && Part::is_fold;

/// Per-item stages and filters, and then a reduction that folds.
template <class Closure>
inline constexpr bool is_aggregate = false;
template <class... Parts>
inline constexpr bool is_aggregate<closure<Parts...>> =
    ((per_item<Parts> || fold_terminal<Parts>) && ...) && closure<Parts...>::is_ended;

template <class Closure>
inline constexpr part_traits closure_traits{};
template <class... Parts>
inline constexpr part_traits closure_traits<closure<Parts...>> = traits_of<Parts...>;

template <class Closure>
inline constexpr bool has_filter = false;
template <class... Parts>
inline constexpr bool has_filter<closure<Parts...>> =
    ((per_item<Parts> && !elementwise<Parts>) || ...);

template <bool NeverEmpty, any_execution Exec, any_flow Flow, part First, part... Rest>
auto bind_parts(Exec& exec, const Flow& in, const First& first, const Rest&... rest) {
  if constexpr (sizeof...(Rest) != 0) {
    return detail::bind_parts<NeverEmpty>(
        exec, detail::apply_stage(exec, in, first, demand<true>{}), rest...);
  } else {
    exec.note_part(First::name);
    return detail::bind_reduction<NeverEmpty>(exec, in, first.what);
  }
}

/// `bind_reduction`, for an aggregate.
template <bool NeverEmpty, any_execution Exec, any_flow Flow, class Aggregate>
auto bind_aggregate(Exec& exec, const Flow& in, const Aggregate& aggregate) {
  return aggregate.parts.apply([&](const auto&... parts) {
    return detail::bind_parts<(NeverEmpty && !has_filter<Aggregate>)>(exec, in, parts...);
  });
}

template <class... Aggregates>
struct joint_reduction {
  static constexpr const char* name = "reduce_all";
  static constexpr bool binds_itself = true;
  static constexpr std::size_t results = sizeof...(Aggregates);
  static constexpr part_traits traits = [] {
    part_traits all = (part_traits{} + ... + closure_traits<Aggregates>);
    all.takes_groups = false;
    return all;
  }();

  part_list<Aggregates...> aggregates;

  template <bool NeverEmpty, any_execution Exec, any_flow Flow>
  auto bind(Exec& exec, const Flow& in) const {
    // Only the steps that stages add to this are kept. After a filter, none replaces the reader.
    const auto stand_in = in.template with_reader<false>(
                                refused_reader<typename Flow::value_type>{}, in.length, in.bounds)
                              .filter(keep_step{});
    return aggregates.apply([&](const Aggregates&... each) {
      // In braces, so that the plan and the launch ask for their scratch in the same order.
      const part_list<decltype(detail::bind_aggregate<NeverEmpty>(exec, stand_in, each))...> parts{
          detail::bind_aggregate<NeverEmpty>(exec, stand_in, each)...};
      return parts.apply([&](const auto&... bound) { return join(in, bound...); });
    });
  }

 private:
  template <any_flow Flow, class... Bound>
  static auto join(const Flow& in, const Bound&... bound) {
    auto all = detail::make_bound(
        in,
        detail::all_of_branches<traits.uses_origins>(
            branch<decltype(bound.terms.items.steps), typename decltype(bound.terms)::value_type,
                   decltype(bound.fold), has_filter<Aggregates>>{bound.terms.items.steps,
                                                                 bound.fold}...));
    all.bounds = detail::join_bounds(bound.bounds...);
    return all;
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
