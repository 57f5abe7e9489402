// What both back ends use to combine (slot, value) items.
#pragma once

#include <sluice/flow/reader.hpp>
#include <sluice/functional/op_traits.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Partial totals start from an identity, which only a built-in op has.
template <class Op, class T>
concept has_partial_totals = number<T> && builtin_for<Op, T>;

/// The most that a block or a thread keeps, in shared memory or on its stack.
inline constexpr index_t partial_total_bytes = 32768;

template <class Put>
struct put_each {
  Put put;

  template <tuple_value T>
  SLUICE_FN void operator()(const item<T>& in) const {
    put(static_cast<index_t>(cuda::std::get<0>(in.value)), cuda::std::get<1>(in.value));
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
