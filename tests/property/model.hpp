// What each operator means, written with range-v3 where it has a view.
#pragma once

#include <cstdint>
#include <vector>

namespace property {

using number = std::int64_t;
using numbers = std::vector<number>;

/// A sequence of items, each a value or a (key, value) pair, and their origins.
class model {
 public:
  struct entry {
    number origin;
    number value;
    number key = 0;
  };

  using function = number (*)(number);

  explicit model(const std::vector<int>& source);

  /// The items, with each pair as two numbers.
  [[nodiscard]] numbers flattened() const;
  [[nodiscard]] number size() const { return static_cast<number>(entries_.size()); }
  [[nodiscard]] bool is_reduced() const { return is_reduced_; }
  [[nodiscard]] bool is_unordered() const { return is_unordered_; }

  // Built sources, which number their items afresh.
  [[nodiscard]] model renumbered() const;
  [[nodiscard]] model counted(number length) const;
  [[nodiscard]] model concat(const model& later) const;
  /// With these items as the keys.
  [[nodiscard]] model zip(const model& values) const;

  enum class set_rule : std::uint8_t { merge, either, both, only_first, only_one };
  /// Sorts both, and then does as `std::merge` or one of the `std::set_` functions.
  [[nodiscard]] model combined(const model& later, set_rule rule) const;

  // Per-item stages.
  [[nodiscard]] model where(function is_kept) const;
  [[nodiscard]] model over(number limit) const;
  [[nodiscard]] model up_to(number limit) const;
  [[nodiscard]] model where_mask(const std::vector<int>& mask) const;
  [[nodiscard]] model transform(function f) const;
  [[nodiscard]] model transform_pairs(number (*f)(number key, number value)) const;
  [[nodiscard]] model gather(const std::vector<int>& table) const;
  [[nodiscard]] model lower_bound(const std::vector<int>& table) const;
  [[nodiscard]] model upper_bound(const std::vector<int>& table) const;
  [[nodiscard]] model equal_range(const std::vector<int>& table) const;
  [[nodiscard]] model gather_or(const std::vector<int>& table, number fallback) const;
  [[nodiscard]] model indices() const;
  [[nodiscard]] model with_indices() const;
  [[nodiscard]] model coordinates(number columns) const;
  [[nodiscard]] model with_column(number columns) const;
  [[nodiscard]] model with_key(function key) const;
  [[nodiscard]] model unordered() const;

  // Stages that need their neighbours.
  [[nodiscard]] model enumerate() const;
  [[nodiscard]] model take(number n) const;
  [[nodiscard]] model drop(number n) const;
  [[nodiscard]] model stride(number k) const;
  [[nodiscard]] model reverse() const;
  [[nodiscard]] model pairwise() const;
  [[nodiscard]] model inclusive_sum() const;
  [[nodiscard]] model inclusive_max() const;
  [[nodiscard]] model exclusive_sum(number init) const;
  [[nodiscard]] model offsets() const;
  /// Item x becomes x, x + 1, ..., of which there are `count(x)`.
  [[nodiscard]] model expand(function count) const;
  [[nodiscard]] model sort_by(function key) const;
  [[nodiscard]] model unique() const;
  [[nodiscard]] model run_lengths() const;
  [[nodiscard]] model sum_by_key() const;
  [[nodiscard]] model inclusive_sum_by_key() const;
  [[nodiscard]] model each(const std::vector<int>& offsets, model (*body)(const model&)) const;

  // Groups that are not given by offsets, and what runs inside them.
  [[nodiscard]] model with_group(const std::vector<int>& offsets) const;
  /// For a `body` that reduces.
  [[nodiscard]] model each_window(number width, model (*body)(const model&)) const;
  /// Where `key` changes, and both ends.
  [[nodiscard]] std::vector<int> chunk_offsets(function key) const;
  [[nodiscard]] model nth_smallest(number k, number fallback) const;
  [[nodiscard]] model count_and_sum() const;
  /// n times the mean, plus n squared times the variance: a whole number.
  [[nodiscard]] model scaled_moments() const;

  // Unsorted keys.
  [[nodiscard]] model distinct(function key) const;
  [[nodiscard]] model group_ids(function key) const;
  /// (key, what `reduce` gives for its items).
  [[nodiscard]] model group_by(function key, model (*reduce)(const model&)) const;
  [[nodiscard]] model index_in(const std::vector<int>& table, function key) const;
  [[nodiscard]] model where_in(const std::vector<int>& table, function key, bool wanted) const;
  [[nodiscard]] model join(const std::vector<int>& table, function key, bool keeps_all) const;

  // Reductions. Those that pick an item keep its origin, so `indices()` gives argmin and argmax.
  [[nodiscard]] model count() const;
  [[nodiscard]] model sum() const;
  [[nodiscard]] model first(number fallback) const;
  [[nodiscard]] model min(number fallback) const;
  [[nodiscard]] model max(number fallback) const;
  /// Of `bins` bins of `width` each, from 0.
  [[nodiscard]] model histogram(number bins, number width) const;

 private:
  template <class Range>
  model with(Range&& entries, bool pairs) const;
  template <class F>
  model mapped(const F& f, bool pairs) const;
  [[nodiscard]] static model listed(std::vector<entry> entries, bool pairs);
  [[nodiscard]] static model reduced(const entry& result);

  model() = default;

  std::vector<entry> entries_;
  bool has_pairs_ = false;
  bool is_reduced_ = false;
  bool is_unordered_ = false;
};

}  // namespace property
