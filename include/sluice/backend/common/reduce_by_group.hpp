#pragma once

#include <sluice/flow/reducer.hpp>
#include <sluice/runtime/execution.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Whether the back end has `reduce_by_group` for this reducer.
template <any_execution Exec, reducer Reducer>
inline constexpr bool reduces_by_group = cpu_execution<Exec>;

}  // namespace sluice::detail::inline SLUICE_ABI
