// For a thread that takes consecutive positions: readers and writers that divide each position by
// a width need do so only once for a row.
#pragma once

#include <sluice/flow/steps.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// A reader or writer that stands in for another, from some position up to `end`.
template <class Access>
struct stretch {
  Access access;
  index_t end;
};

/// The stretch from a position on, which is never empty. Readers and writers that divide overload
/// this, and so do those that wrap them.
template <std::copy_constructible Access>
SLUICE_FN stretch<Access> stretch_from(const Access& access, index_t /*position*/) {
  return {access, unbounded};
}

template <reader Reader, class Steps, class T>
SLUICE_FN auto stretch_from(const fused<Reader, Steps, T>& items, index_t position) {
  const auto inner = stretch_from(items.read, position);
  return stretch<fused<decltype(inner.access), Steps, T>>{{inner.access, items.steps}, inner.end};
}

/// Takes the positions from `begin` on to offsets that are `step` apart.
struct even_offsets {
  index_t begin;
  index_t first;
  index_t step;

  SLUICE_FN index_t operator()(index_t position) const {
    return first + ((position - begin) * step);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
