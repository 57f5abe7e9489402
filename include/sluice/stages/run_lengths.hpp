#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/segmented/equal_key_runs.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct run_length_reader {
  run_groups runs;

  SLUICE_FN item<index_t> operator()(index_t number) const {
    return {runs.span(number).size(), number, number};
  }
};

struct run_lengths_stage : positional_stage {
  static constexpr const char* name = "run_lengths";

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    if constexpr (check_key<typename Flow::value_type>()) {
      const auto [firsts, runs] =
          detail::find_runs(exec, detail::compact_items(exec, in, name), name);
      return detail::pair_keys_with(firsts, run_length_reader{runs}, {in.length.bound});
    } else {
      return in;
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Replaces each run of equal adjacent items by (its first item, its length).
[[nodiscard]] inline auto run_lengths() {
  return detail::make_closure(detail::run_lengths_stage{});
}

}  // namespace sluice::inline SLUICE_ABI
