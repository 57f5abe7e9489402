#pragma once

#include <sluice/sources/merged.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <set_operation Operation>
struct set_rule {
  static constexpr const char* name =
      std::array{"union_of", "intersection_of", "difference_of",
                 "symmetric_difference_of"}[static_cast<std::size_t>(Operation)];

  template <any_execution Exec, dense_flow Flow, class Before, any_demand Later>
  static auto apply(Exec& exec, const Flow& both, const extent& split, const Before& before,
                    const Later& later) {
    return detail::set_flow<Operation>(exec, both, split, before, later, name);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// What `std::set_union` gives for two sorted ranges, with the origins of `concat(a, b)`.
SLUICE_DETAIL_SORTED_PAIR(union_of, detail::set_rule<detail::set_operation::either>)

/// The same for `std::set_intersection`.
SLUICE_DETAIL_SORTED_PAIR(intersection_of, detail::set_rule<detail::set_operation::both>)

/// The same for `std::set_difference`.
SLUICE_DETAIL_SORTED_PAIR(difference_of, detail::set_rule<detail::set_operation::only_first>)

/// The same for `std::set_symmetric_difference`.
SLUICE_DETAIL_SORTED_PAIR(symmetric_difference_of,
                          detail::set_rule<detail::set_operation::only_one>)

}  // namespace sluice::inline SLUICE_ABI
