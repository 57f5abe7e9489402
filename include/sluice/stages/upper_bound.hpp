#pragma once

#include <sluice/algorithms/binary_search.hpp>

namespace sluice::inline SLUICE_ABI {

/// As `lower_bound`, but it also counts the entries that tie with the item.
SLUICE_DETAIL_TABLE_STAGE(upper_bound, detail::const_source, detail::forwarded_source, std::less<>,
                          detail::make_search<detail::bound_kind::upper>)

}  // namespace sluice::inline SLUICE_ABI
