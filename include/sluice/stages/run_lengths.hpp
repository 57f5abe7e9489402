#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/segmented/reduce_runs.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct run_length_reader {
  run_groups runs;

  SLUICE_FN item<index_t> operator()(index_t number) const {
    return {runs.span(number).size(), number, number};
  }
};

struct one_reader {
  SLUICE_FN item<std::uint8_t> operator()(index_t position) const {
    return {1, position, position};
  }
};

struct run_lengths_stage : materializing_stage {
  static constexpr const char* name = "run_lengths";

  template <any_execution Exec, any_flow Flow, any_demand Later>
  auto apply(Exec& exec, const Flow& in, [[maybe_unused]] const Later& later) const {
    using key = typename Flow::value_type;
    if constexpr (!check_key<key>()) {
      return in;
    } else if constexpr (folds_runs_in_one_pass<Exec, key, index_t> && Later::feeds_sink &&
                         !Later::origins && !Exec::synchronizes) {
      const auto ones = detail::pair_keys_with(detail::compact_items(exec, in, name), one_reader{});
      auto runs = detail::reduce_runs_in_one_pass<index_t, std::uint16_t>(
          exec, ones, cuda::std::plus<>{}, later, name);
      runs.bounds.back() = in.length.bound;
      return runs;
    } else {
      const auto [firsts, runs] =
          detail::find_runs(exec, detail::compact_items(exec, in, name), name);
      return detail::pair_keys_with(firsts, run_length_reader{runs}, {in.length.bound});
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
