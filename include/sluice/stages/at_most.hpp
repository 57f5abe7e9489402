#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/lengths.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct capped_length {
  extent length;
  index_t limit;
  error_reporter too_many;

  SLUICE_FN index_t operator()() const {
    const index_t items = length.get();
    if (items > limit) too_many.report(items, limit);
    return min_index(items, limit);
  }
};

struct at_most_stage : positional_stage {
  static constexpr const char* name = "at_most";
  static constexpr part_traits traits = prefix_traits;

  index_t most_items;

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, Flow in) const {
    const error_info excess{error_kind::capacity, name, "{} items are more than the limit of {}"};
    if constexpr (Flow::filtered) {
      return detail::compact(exec, in, name, most_items, exec.reporter(excess));
    } else if constexpr (Flow::sized) {
      if (in.length.bound > most_items) raise(excess, in.length.bound, most_items);
      return in;
    } else {
      in.length =
          detail::stored_length(exec, min_index(in.length.bound, most_items),
                                capped_length{in.length, most_items, exec.reporter(excess)});
      return in;
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Promises no more than `n` items, so that later stages need room for only that many. More are a
/// `capacity_error`, and the first `n` go on.
[[nodiscard]] inline auto at_most(index_t n) {
  return detail::make_closure(detail::at_most_stage{{}, detail::checked_size("at_most", n)});
}

}  // namespace sluice::inline SLUICE_ABI
