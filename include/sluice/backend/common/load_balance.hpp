// Finds which parent a position belongs to, given the running sums of the parents' counts.
#pragma once

#include <sluice/base/search.hpp>
#include <sluice/runtime/execution.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Parent `p` has the positions [ends[p - 1], ends[p]). A zero stands before the sums, and
/// `tail` entries that exceed every position after them, so that a short search checks no bounds.
struct parent_ends {
  static constexpr index_t tail = 32;
  static constexpr index_t lead = 32;  // only the last is used; the rest keep the sums aligned

  index_t* ends;
  extent parents;

  static parent_ends allocate(execution& exec, const extent& parents) {
    auto* room = exec.temporary<index_t>(checked_sum("scratch", parents.bound, lead + tail));
    return {exec.planning() ? room : room + lead, parents};
  }

  /// Writes the entries around the sums.
  SLUICE_FN void surround() const {
    const index_t count = parents.get();
    ends[-1] = 0;
    for (index_t i = 0; i < tail; ++i) ends[count + i] = unbounded;
  }

  /// The same, and gives their total.
  [[nodiscard]] SLUICE_FN index_t seal() const {
    surround();
    return ends[parents.get() - 1];
  }
};

/// Remembers the last parent found, and searches outwards from it. Any order of positions is right;
/// rising ones that lie close together are fast. Each thread needs its own copy.
class load_balance_search {
 public:
  explicit load_balance_search(const parent_ends& sums)
      : ends_(sums.ends), parents_(sums.parents) {}

  /// `position` must be under the total.
  SLUICE_FN void seek(index_t position) {
    if (position < end_ && position >= begin_) return;
    const index_t* near = ends_ + parent_;
    if (position >= end_ && position < near[near_parents]) {
      // These loads do not depend on one another, as those of a bisection would.
      int ahead = 1;
      for (int i = 1; i < near_parents; ++i) ahead += near[i] <= position ? 1 : 0;
      parent_ += ahead;
    } else {
      parent_ = search_far(ends_, parents_, parent_, position);
    }
    begin_ = ends_[parent_ - 1];
    end_ = ends_[parent_];
  }

  [[nodiscard]] SLUICE_FN index_t parent() const { return parent_; }
  [[nodiscard]] SLUICE_FN index_t begin() const { return begin_; }
  [[nodiscard]] SLUICE_FN parent_ends sums() const { return {ends_, parents_}; }

  /// Gallops from the parent `from` until ends[low] <= position < ends[high], and then bisects. Not
  /// inlined, because kernels unroll many reads.
  [[gnu::noinline]] SLUICE_FN static index_t search_far(const index_t* ends, extent parents,
                                                        index_t from, index_t position) {
    const index_t last = parents.get() - 1;
    index_t low = -1;
    index_t high = last;
    index_t reach = 2 * near_parents;
    if (from >= 0 && ends[from] <= position) {
      for (low = from; reach < last - low && ends[low + reach] <= position; reach *= 2) {
        low += reach;
      }
      high = min_index(low + reach, last);
    } else if (from >= 0) {
      for (high = from; reach <= high && ends[high - reach] > position; reach *= 2) high -= reach;
      low = max_index(high - reach, -1);
    }
    return detail::partition_point(low + 1, high, [&](index_t i) { return ends[i] <= position; });
  }

 private:
  static constexpr index_t near_parents = 4;

  index_t* ends_;
  extent parents_;
  index_t parent_ = -1;  // none yet
  index_t begin_ = 0;
  index_t end_ = 0;
};

}  // namespace sluice::detail::inline SLUICE_ABI
