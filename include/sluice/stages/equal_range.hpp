#pragma once

#include <sluice/algorithms/binary_search.hpp>

namespace sluice::inline SLUICE_ABI {

/// Replaces each item by the tuple of its `lower_bound` and its `upper_bound`.
SLUICE_DETAIL_TABLE_STAGE(equal_range, detail::const_source, detail::forwarded_source, std::less<>,
                          detail::make_search<detail::bound_kind::both>)

}  // namespace sluice::inline SLUICE_ABI
