// Carries the runs that a warp's lanes leave open from each lane to the next.
#pragma once

#include <sluice/backend/cuda/scan/tile_totals.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

template <class Carry, class Op>
class lane_runs {
 public:
  /// The first `lanes` lanes have items. `own` is a lane's total from its last head, or else from
  /// its start. All lanes call.
  __device__ __forceinline__ lane_runs(const Op& op, const Carry& own, bool has_head, int lanes)
      : op_(op), lanes_with_heads_(__ballot_sync(all_lanes, has_head)) {
    const int lane = lane_id();
    // Bit 31 is this lane's, so the leading zeros count the lanes back to where its run starts.
    const auto behind = static_cast<int>(lanes_with_heads_ << (warp_threads - 1 - lane));
    const int reach = lane < lanes ? ::min(lane, __clz(behind)) : 0;
    slot<Carry> sum;
    sum.fill(own);
#pragma unroll
    for (int distance = 1; distance < warp_threads; distance *= 2) {
      const Carry earlier = gpu::value_of_lane(sum.value, ::max(lane - distance, 0));
      if (distance <= reach) sum.fill(op(earlier, sum.value));
    }
    earlier_lanes_.fill(gpu::value_of_lane(sum.value, ::max(lane - 1, 0)));
    open_.fill(gpu::value_of_lane(sum.value, ::max(lanes - 1, 0)));
  }

  [[nodiscard]] __device__ bool has_head() const { return lanes_with_heads_ != 0; }

  /// The total of the run that the warp leaves open.
  [[nodiscard]] __device__ const Carry& open() const { return open_.value; }

  /// The total of the run that is open where this lane starts, given that of the warp's start.
  [[nodiscard]] __device__ __forceinline__ running_total<Carry> before_lane(
      running_total<Carry> earlier) const {
    if (lane_id() == 0) return earlier;
    if ((lanes_with_heads_ & ((1U << lane_id()) - 1)) != 0) earlier.is_set = false;
    earlier.add(op_, earlier_lanes_.value);
    return earlier;
  }

 private:
  const Op& op_;
  unsigned lanes_with_heads_;
  slot<Carry> earlier_lanes_;
  slot<Carry> open_;
};

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
