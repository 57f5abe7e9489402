// How the sorts of groups hand their results to a writer of positions.
#pragma once

#include <sluice/backend/cuda/common/warp.cuh>
#include <sluice/flow/sink.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// The item at position `from` belongs at position `to`. Even if the pick is not real, `from` is
/// a valid position, so that no load waits for a branch.
struct pick {
  unsigned to;
  unsigned from;
  bool is_real;
};

/// A writer that looks the item up itself, and can do so apart from storing it.
template <class W>
concept fetching_writer = writer<W> && requires(const W& out, index_t position) {
  requires plain_data<decltype(out.fetch(position))>;
  out.put_fetched(position, out.fetch(position));
};

/// Puts `pick_at(i)` for each i under `Count`. A store may alias the next load, so with one `put`
/// after another only one load would be in flight.
template <int Count, writer Writer, std::invocable<int> PickAt>
__device__ __forceinline__ void put_picks(const Writer& given, const PickAt& pick_at) {
  const auto bounded = unchecked(given);
  const auto& out = bounded.out;
  const auto room = static_cast<unsigned>(min_index(max_index(bounded.room, 0), ~0U));
  const auto fitting_pick = [&](int i) {
    const pick one = pick_at(i);
    return pick{one.to, one.from, one.is_real && one.to < room};
  };
  if constexpr (fetching_writer<Writer>) {
    using fetched = decltype(out.fetch(0));
    constexpr int batch = items_in<decltype(fetched::value)>(32, Count);
#pragma unroll 1
    for (int first = 0; first < Count; first += batch) {
      pick picks[batch];
      slot<fetched> items[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        picks[i] = fitting_pick(first + i);
        items[i].fill(out.fetch(picks[i].from));
      }
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        if (picks[i].is_real) out.put_fetched(picks[i].to, items[i].value);
      }
    }
  } else {
#pragma unroll 4
    for (int i = 0; i < Count; ++i) {
      const pick one = fitting_pick(i);
      if (one.is_real) out.put(one.to, index_t{one.from});
    }
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
