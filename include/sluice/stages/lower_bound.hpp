#pragma once

#include <sluice/algorithms/binary_search.hpp>

namespace sluice::inline SLUICE_ABI {

/// Replaces each item by the number of entries that come before it in `table`, which must be
/// ascending, or else in the order of a comparator.
SLUICE_DETAIL_TABLE_STAGE(lower_bound, detail::const_source, detail::forwarded_source, std::less<>,
                          detail::make_search<detail::bound_kind::lower>)

/// Only for its message.
template <class Table>
  requires(!detail::meant_as_source<Table>)
[[nodiscard]] auto lower_bound(Table&& table) {
  return detail::make_search<detail::bound_kind::lower>(std::forward<Table>(table), std::less<>{});
}

}  // namespace sluice::inline SLUICE_ABI
