#pragma once

#include <functional>
#include <sluice/algorithms/sort/radix_sort.hpp>
#include <sluice/algorithms/sort/sort_stage.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::inline SLUICE_ABI {

/// A stable sort, ascending unless `cmp` says otherwise. Under `less` and `greater`, NaN comes
/// last.
template <std::copy_constructible Cmp = std::less<>>
[[nodiscard]] auto sort(Cmp cmp = {}) {
  return detail::make_closure(detail::sort_stage<detail::own_value, Cmp>{{}, {}, std::move(cmp)});
}

}  // namespace sluice::inline SLUICE_ABI
