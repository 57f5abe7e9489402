// Sums of item counts that stop short of overflow.
#pragma once

#include <sluice/base/extent.hpp>
#include <sluice/flow/reader.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// No count exceeds this, and a sum that reaches it stays there.
inline constexpr index_t count_limit = index_t{1} << 61;

struct add_counts {
  SLUICE_FN index_t operator()(index_t a, index_t b) const { return min_index(a + b, count_limit); }
};

/// The count that a read item gives, or 0 if it is filtered out.
template <class Steps, class T>
SLUICE_FN index_t count_or_zero(const Steps& steps, const item<T>& raw) {
  index_t count = 0;
  steps.visit(raw, [&](const item<index_t>& in) { count = in.value; });
  return count;
}

/// Reads a filtered flow of counts as an unfiltered one. It runs predicates: call it once a
/// position.
template <class Items>
struct count_reader {
  Items counts;

  SLUICE_FN item<index_t> operator()(index_t position) const {
    return {detail::count_or_zero(counts.steps, counts.read(position)), position, position};
  }
};

/// For a caller of `sum_counts` that has no use for the total.
struct ignore_total {
  SLUICE_FN void operator()(index_t /*total*/) const {}
};

}  // namespace sluice::detail::inline SLUICE_ABI
