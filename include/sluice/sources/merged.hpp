#pragma once

#include <sluice/algorithms/merge.hpp>
#include <sluice/functional/order_traits.hpp>
#include <sluice/sources/concat.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct merge_rule {
  static constexpr const char* name = "merged";

  template <any_execution Exec, dense_flow Flow, class Before, any_demand Later>
  static auto apply(Exec& exec, const Flow& both, const extent& split, const Before& before,
                    const Later& later) {
    return detail::merged_flow(exec, both, split, before, later, name);
  }
};

/// Two sorted ranges, and the `Rule` that makes one of them.
template <class Rule, source Front, source Back, class Cmp>
struct sorted_pair_source : convertible<sorted_pair_source<Rule, Front, Back, Cmp>> {
  static constexpr part_traits traits = concat_source<Front, Back>::traits;

  concat_source<Front, Back> ranges;
  Cmp cmp;

  template <any_execution Exec, any_demand Demand>
  auto open(Exec& exec, const Demand& wanted) const {
    const auto both = ranges.open(exec, {wanted.use});
    exec.note_part(Rule::name);
    return Rule::apply(exec, both, both.items.read.front_length,
                       comparator<Exec::memory, Cmp>{{cmp}}, wanted);
  }
};

template <class Rule, class A, class B, class Cmp>
auto make_sorted_pair(A&& a, B&& b, Cmp cmp) {
  return sorted_pair_source<Rule, source_t<A>, source_t<B>, Cmp>{
      {}, sluice::concat(std::forward<A>(a), std::forward<B>(b)), std::move(cmp)};
}

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Defines `name(a, b, cmp = less)`, in the two overloads that `readable_as_const` explains.
#define SLUICE_DETAIL_SORTED_PAIR(name, Rule)                                                      \
  template <detail::const_source A, detail::const_source B,                                        \
            detail::function_object Cmp = std::less<>>                                             \
  [[nodiscard]] auto name(const A& a, const B& b, Cmp cmp = {}) {                                  \
    return detail::make_sorted_pair<Rule>(a, b, std::move(cmp));                                   \
  }                                                                                                \
  template <detail::meant_as_source A, detail::meant_as_source B,                                  \
            detail::function_object Cmp = std::less<>>                                             \
    requires(detail::forwarded_source<A> || detail::forwarded_source<B>)                           \
  [[nodiscard]] auto name(A&& a, B&& b, Cmp cmp = {}) {                                            \
    return detail::make_sorted_pair<Rule>(std::forward<A>(a), std::forward<B>(b), std::move(cmp)); \
  }

/// What `concat(a, b) | sort(cmp)` gives, origins too, for ranges that are in that order already.
SLUICE_DETAIL_SORTED_PAIR(merged, detail::merge_rule)

}  // namespace sluice::inline SLUICE_ABI
