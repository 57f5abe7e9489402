// repeat_while(replay, holds, most)
//   Runs a recording once, and again while holds() is true and there is no fault, at most `most`
//   times in all, which is at least 1.
#pragma once

#include <sluice/base/config.hpp>

#if SLUICE_DETAIL_KERNELS
#include <sluice/backend/cuda/common/loop.cuh>
#else
#include <sluice/backend/cpu/loop.hpp>
#endif

namespace sluice::detail::inline SLUICE_ABI {

#if SLUICE_DETAIL_KERNELS || defined(SLUICE_BACKEND_HOST)
inline constexpr bool has_loop_primitive = true;
#else
inline constexpr bool has_loop_primitive = false;
#endif

}  // namespace sluice::detail::inline SLUICE_ABI
