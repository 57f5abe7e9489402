// The serial parts of a merge.
#pragma once

#include <sluice/base/extent.hpp>
#include <sluice/base/search.hpp>
#include <sluice/base/value_types.hpp>
#include <sluice/flow/reader.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// The next place in each of two runs.
template <std::integral Index>
struct run_places {
  Index first;
  Index second;
};

/// Among items that tie, the k-th of one run is the partner of the k-th of the other. A set
/// operation says which stay: those of each run with no partner, and the first of two partners.
enum class set_operation : std::uint8_t { either, both, only_first, only_one };

template <set_operation Operation>
struct set_keeps {
  static constexpr bool first_alone = Operation != set_operation::both;
  static constexpr bool second_alone =
      Operation == set_operation::either || Operation == set_operation::only_one;
  static constexpr bool partners =
      Operation == set_operation::either || Operation == set_operation::both;
};

/// Two sorted runs, of which `at` reads the first from 0 to `split`, and the second from there to
/// `end`. Whatever `before` answers, nothing else is read.
template <std::integral Index, class At, class Before>
struct merge_runs {
  const At& at;
  const Before& before;
  Index split;
  Index end;

  /// How many of the first `position` items of the merge come from the first run. It tries
  /// multiples of `Grain` first, so that the searches for many positions that are multiples too
  /// read the same items, from a cache.
  SLUICE_DETAIL_MAY_CALL_HOST
  template <Index Grain = 1>
  [[nodiscard]] SLUICE_FN Index cut(Index position) const {
    const auto is_taken = [&](Index probe) {
      return !before(at(split + (position - probe) - 1), at(probe));
    };
    const Index excess = position - (end - split);
    Index low = excess > 0 ? excess : 0;
    Index high = position < split ? position : split;
    if constexpr (Grain > 1) {
      const Index above = Grain * detail::partition_point(
                                      (low + Grain - 1) / Grain, (high + Grain - 1) / Grain,
                                      [&](Index multiple) { return is_taken(multiple * Grain); });
      low = max_index(low, above - Grain + 1);
      high = min_index(high, above);
    }
    return detail::partition_point(low, high, is_taken);
  }

  template <Index Grain = 1>
  [[nodiscard]] SLUICE_FN run_places<Index> places_at(Index position) const {
    const Index a = cut<Grain>(position);
    return {a, split + (position - a)};
  }

  /// The balanced path: where a set operation stands once it has passed `position` items, or one
  /// more so as not to part partners.
  SLUICE_DETAIL_MAY_CALL_HOST
  template <Index Grain = 1>
  [[nodiscard]] SLUICE_FN run_places<Index> balanced_places_at(Index position) const {
    const auto [a, b] = places_at<Grain>(position);
    if (a == 0 || b == end) return {a, b};
    const auto next = at(b);
    if (before(at(a - 1), next)) return {a, b};

    // The merge takes the first run's ties first. Share out as many evenly.
    const Index a_ties = 1 + ties_before(next, a - 1, 0);
    const Index b_ties = ties_before(next, b, split);
    if (b_ties >= a_ties) return {a, b};
    const Index wanted = (a_ties - b_ties + 1) / 2;
    const Index b_end =
        detail::partition_point(b + 1, wanted < end - b ? b + wanted : end,
                                [&](Index probe) { return !before(next, at(probe)); });
    const Index given_up = b_end - b == wanted ? (a_ties - b_ties) / 2 : b_end - b;
    return {a - given_up, b_end};
  }

  /// Gallops back from `place` towards `start`, so that few ties cost few reads.
  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  [[nodiscard]] SLUICE_FN Index ties_before(const T& value, Index place, Index start) const {
    Index first = place;
    Index reach = 1;
    for (; reach <= first - start && !before(at(first - reach), value); reach *= 2) first -= reach;
    return place - detail::partition_point(reach <= first - start ? first - reach + 1 : start,
                                           first,
                                           [&](Index probe) { return before(at(probe), value); });
  }
};

/// Walks two runs that are not both empty. It holds the next value of each, if that is cheaper than
/// reading it again. A run that has ended holds some other item, so that a step needs no branch.
template <std::integral Index, class At, class Before>
class merge_cursor {
 public:
  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN merge_cursor(const merge_runs<Index, At, Before>& runs, run_places<Index> from)
      : runs_(runs), a_{from.first, runs.split}, b_{from.second, runs.end} {
    if constexpr (holds_values) {
      a_.held = runs.at(a_.place < runs.end ? a_.place : 0);
      b_.held = runs.at(b_.place < runs.end ? b_.place : 0);
    }
  }

  /// How many items it has passed.
  [[nodiscard]] SLUICE_FN Index passed() const { return a_.place + (b_.place - runs_.split); }

  /// Gives the place of the merge's next item, if there is one.
  SLUICE_FN Index next() {
    const bool takes_b = comes_first(b_, a_);
    const Index place = takes_b ? b_.place : a_.place;
    advance(a_, !takes_b);
    advance(b_, takes_b);
    return place;
  }

  /// Passes an item or two partners, and gives the place of what stays, or -1.
  template <set_operation Operation>
  SLUICE_FN Index next_in_set() {
    const bool b_alone = comes_first(b_, a_);
    const bool a_alone = comes_first(a_, b_) & !b_alone;
    using keeps = set_keeps<Operation>;
    const bool stays = (b_alone && keeps::second_alone) || (a_alone && keeps::first_alone) ||
                       (!a_alone && !b_alone && keeps::partners);
    const Index place = b_alone ? b_.place : a_.place;
    advance(a_, !b_alone);
    advance(b_, !a_alone);
    return stays ? place : -1;
  }

 private:
  using value = decltype(cuda::std::declval<const At&>()(Index{}));
  static constexpr bool holds_values = light_value<value>;

  struct head {
    Index place;
    Index end;
    std::conditional_t<holds_values, value, bool> held{};
  };

  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN bool comes_first(const head& own, const head& other) const {
    const bool has_own = own.place < own.end;
    const bool is_unopposed = other.place >= other.end;
    if constexpr (holds_values) {
      const bool is_ahead = runs_.before(own.held, other.held);
      return has_own & (is_unopposed | is_ahead);
    } else {
      return has_own && (is_unopposed || runs_.before(runs_.at(own.place), runs_.at(other.place)));
    }
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN void advance(head& run, bool moves) const {
    if (moves) ++run.place;
    if constexpr (holds_values) {
      if (moves & (run.place < run.end)) run.held = runs_.at(run.place);
    }
  }

  const merge_runs<Index, At, Before>& runs_;
  head a_;
  head b_;
};

template <reader Items>
struct value_at {
  Items items;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN read_t<Items> operator()(index_t position) const { return items(position).value; }
};

}  // namespace sluice::detail::inline SLUICE_ABI
