// The serial parts of a merge.
#pragma once

#include <sluice/base/search.hpp>
#include <sluice/flow/reader.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Two sorted runs, of which `at` reads the first from 0 to `split`, and the second from there to
/// `end`. Whatever `before` answers, nothing else is read.
template <std::integral Index, class At, class Before>
struct merge_runs {
  const At& at;
  const Before& before;
  Index split;
  Index end;

  /// How many of the first `position` items of the merge come from the first run.
  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN Index cut(Index position) const {
    const Index excess = position - (end - split);
    return detail::partition_point(
        excess > 0 ? excess : 0, position < split ? position : split,
        [&](Index probe) { return !before(at(split + (position - probe) - 1), at(probe)); });
  }

  /// Calls `take(position, place in the runs)` for the positions from `first` to `last`.
  SLUICE_DETAIL_MAY_CALL_HOST
  template <std::invocable<Index, Index> Take>
  SLUICE_FN void walk(Index first, Index last, const Take& take) const {
    Index a = cut(first);
    Index b = split + (first - a);
    for (Index position = first; position < last; ++position) {
      const bool takes_b = b < end && (a >= split || before(at(b), at(a)));
      take(position, takes_b ? b : a);
      a += takes_b ? 0 : 1;
      b += takes_b ? 1 : 0;
    }
  }
};

template <reader Items>
struct value_at {
  Items items;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN read_t<Items> operator()(index_t position) const { return items(position).value; }
};

}  // namespace sluice::detail::inline SLUICE_ABI
