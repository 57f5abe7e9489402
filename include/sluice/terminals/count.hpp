#pragma once

#include <sluice/algorithms/reduce/reduction.hpp>

namespace sluice::detail::inline SLUICE_ABI {

// [begin reduction]
struct count_reducer {
  using state = index_t;
  using result = index_t;
  static constexpr bool is_builtin = true;
  static constexpr bool is_sum = true;
  static constexpr bool counts_items = true;

  [[nodiscard]] SLUICE_FN static state identity() { return 0; }
  template <class T>
  [[nodiscard]] SLUICE_FN static state lift(const T& /*value*/) {
    return 1;
  }
  template <reader Items>
  [[nodiscard]] SLUICE_FN static state whole(const Items& /*items*/, index_t length) {
    return length;
  }
  [[nodiscard]] SLUICE_FN static state combine(state a, state b) { return a + b; }
  [[nodiscard]] SLUICE_FN static result finish(state total) { return total; }
};

struct count_reduction {
  static constexpr const char* name = "count";
  static constexpr part_traits traits{.takes_groups = true};

  template <memory_space Space, class T>
  [[nodiscard]] count_reducer reducer_for() const {
    return {};
  }

  template <any_flow Flow>
  [[nodiscard]] index_bounds<index_t> bounds(const Flow& in) const {
    return index_bounds<index_t>{in.length.bound};
  }
};
// [end reduction]

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

// [begin function]
/// The number of items.
[[nodiscard]] inline auto count() { return detail::make_reduction(detail::count_reduction{}); }
// [end function]

/// Only for its message.
template <detail::function_like Pred>
[[nodiscard]] auto count(const Pred& /*pred*/) {
  static_assert(detail::never<Pred>,
                "sluice: count takes no predicate; write where(pred) | count().");
  return sluice::count();
}

}  // namespace sluice::inline SLUICE_ABI
