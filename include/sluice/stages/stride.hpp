#pragma once

#include <cuda/cmath>
#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/lengths.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct strided_length {
  index_t stride;

  SLUICE_FN index_t operator()(index_t length) const { return cuda::ceil_div(length, stride); }
};

struct strided_position {
  index_t stride;

  SLUICE_FN index_t operator()(index_t position) const { return position * stride; }
};

struct stride_stage : positional_stage {
  static constexpr const char* name = "stride";

  index_t stride;

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    const auto dense = detail::compact_items(exec, in, name);
    const extent length =
        detail::derive_length<dense.sized>(exec, dense.length, strided_length{stride});
    return detail::pick_items<dense.sized>(dense, strided_position{stride}, length);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// The first item, and every `k`th after it.
[[nodiscard]] inline auto stride(index_t k) {
  if (k < 1) detail::raise({detail::error_kind::size, "stride", "the stride {} is under 1"}, k);
  return detail::make_closure(detail::stride_stage{{}, k});
}

}  // namespace sluice::inline SLUICE_ABI
