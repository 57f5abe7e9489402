// Replaces each item by some number of children.
#pragma once

#include <sluice/backend/common/load_balance.hpp>
#include <sluice/backend/scan.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct store_child_total {
  parent_ends sums;
  error_reporter too_many;
  index_t* out;

  SLUICE_FN void operator()(index_t total) const {
    sums.surround();
    if (total >= count_limit) too_many.report(count_limit);
    *out = total < count_limit ? total : 0;
  }
};

/// Every child costs about the same, however unevenly the parents share them.
template <reader Parents, class Make>
struct child_reader {
  using child_item = item<typename Make::value_type>;

  Parents parents;
  Make make;
  mutable load_balance_search search;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN child_item operator()(index_t position) const {
    search.seek(position);
    return child(search.parent(), position - search.begin(), position);
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN child_item child(index_t of, index_t number, index_t position) const {
    const auto parent = parents(of);
    return {make(parent.value, of, number), parent.origin, position};
  }
};

/// Each item of a bounded flow has `counts` children, `make(value, its position, child's number)`.
/// A rejected item counts as a parent with no children, so the filters need no pass of their own.
template <any_execution Exec, any_flow Flow, std::derived_from<step> Counts, class Make>
auto expanded(Exec& exec, const Flow& parents, const Counts& counts, const Make& make,
              const char* op) {
  const error_info too_many{error_kind::size, op, "the counts add up to {} or more"};
  const auto sums = parent_ends::allocate(exec, parents.length);
  auto* total = exec.template temporary<index_t>(1);
  sum_counts(exec, parents.map(counts), sums.ends,
             store_child_total{sums, exec.reporter(too_many), total});

  using read = child_reader<typename Flow::items_type, Make>;
  auto children = parents.template with_reader<false>(
      read{parents.items, make, load_balance_search(sums)}, {unbounded, total});
  children.unordered = parents.unordered;
  return children;
}

}  // namespace sluice::detail::inline SLUICE_ABI
