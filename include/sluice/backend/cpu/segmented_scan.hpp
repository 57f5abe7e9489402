// A scan of each group on the CPU.
#pragma once

#include <sluice/backend/cpu/scan.hpp>
#include <sluice/flow/grouping.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <cpu_execution Exec, dense_flow Flow, class Op, writer Writer>
void segmented_scan(Exec& exec, const Flow& in, const Op& op, const Writer& out) {
  scan_items(exec, in, scan_op<typename Flow::value_type, segmented_op<Op>>{{op}},
             unflagging_writer<Writer>{out});
}

template <cpu_execution Exec, dense_flow Flow, class Op, writer Writer>
void scan_columns(Exec& exec, const Flow& in, const equal_groups& /*columns*/, const Op& op,
                  const Writer& out) {
  segmented_scan(exec, in, op, out);
}

}  // namespace sluice::detail::inline SLUICE_ABI
