// What the scan primitives compute.
#pragma once

#include <sluice/base/convert.hpp>
#include <sluice/base/value_types.hpp>
#include <sluice/flow/reader.hpp>
#include <sluice/flow/sink.hpp>
#include <sluice/functional/op_traits.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Stands for the `init` of an inclusive scan.
struct no_init {};

/// Converts items to `Total`, and combines them with an associative `op`. With an `init`, the scan
/// is exclusive.
template <class Total, class Op, class Init = no_init>
struct scan_op {
  using total = Total;
  using op_type = Op;
  static constexpr bool is_exclusive = !std::is_same_v<Init, no_init>;
  Op op;
  Init init{};

  /// The term at `position` of the inclusive scan that gives the same totals.
  SLUICE_DETAIL_MAY_CALL_HOST
  template <reader Items>
  SLUICE_FN Total term(const Items& items, index_t position) const {
    if constexpr (is_exclusive) {
      if (position == 0) return init;
    }
    return detail::convert<Total>(items(position - (is_exclusive ? 1 : 0)).value);
  }
};

/// A value, and whether a segment starts with it.
template <class T>
struct flagged {
  T value;
  bool head_flag;
};

/// A scan with this is a scan of each segment with `op`.
template <class Op>
struct segmented_op {
  Op op;

  template <class T>
  SLUICE_FN flagged<T> operator()(const flagged<T>& a, const flagged<T>& b) const {
    if (b.head_flag) return b;
    return {op(a.value, b.value), a.head_flag};
  }
};

template <writer Writer>
struct unflagging_writer {
  using value_type = flagged<typename Writer::value_type>;
  Writer out;

  SLUICE_FN void put(index_t position, const value_type& total) const {
    out.put(position, total.value);
  }
};

/// The type in which totals `T` pass from one thread to the next. Threads add in different orders,
/// so in `float` a running sum of weights would step down where they meet.
template <class Op, class T>
using carry_t =
    std::conditional_t<std::is_same_v<T, float> && op_kind_of<Op, T> == op_kind::plus, double, T>;

}  // namespace sluice::detail::inline SLUICE_ABI
