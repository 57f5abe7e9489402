// The least few of all the keys. One read finds the least key of each tile, and of each coarse tile
// of those. One block then goes from the best coarse tiles to the best tiles, and to their keys.
#pragma once

#include <algorithm>
#include <bit>
#include <sluice/backend/cuda/sort/best_tiles.cuh>
#include <sluice/backend/cuda/sort/tile_minima.cuh>

namespace sluice::detail::inline SLUICE_ABI {
namespace gpu {

struct least_tuning {
  /// Up to here, the block reads all the keys sooner than a second launch would.
  static constexpr index_t longest_without_tiles = 16384;
  /// Up to here, it reads all the tiles' minima sooner than it chooses among coarse ones.
  static constexpr index_t longest_without_coarse_tiles = index_t{1} << 19;
  /// Coarse tiles grow until there are about 2^12, but leave a long input enough warps.
  static constexpr int coarse_count_bits = 12;
  static constexpr int widest_coarse_shift = 12;
  static constexpr int shift_under_coarse = 6;
  /// Narrower tiles than those are never more than this many, and nor are narrower coarse ones.
  static constexpr index_t most_narrow_tiles = index_t{1} << 16;
};

/// Either level's minima may be null, and if the fine ones are, both are.
template <reader Keys>
__global__ void __launch_bounds__(most_selecting_threads)
    least_of_all_kernel(Keys keys, extent length, minima_level<read_t<Keys>> fine,
                        minima_level<read_t<Keys>> coarse, unsigned k, std::uint32_t* positions) {
  using key = key_word_t<Keys>;
  extern __shared__ uint4 selection_memory[];
  __shared__ unsigned size;
  const auto n = static_cast<unsigned>(length.get());
  if (n == 0) return;

  best_tiles<key> best(selection_memory, size, k);
  int above = 0;  // the shift of the level that `best` has
  const auto descend = [&](int shift, const auto& key_at) {
    const unsigned count = ((n - 1) >> shift) + 1;
    if (above == 0) {
      best.start(count, key_at);
    } else {
      best.open(above - shift, count, key_at);
    }
    above = shift;
  };
#pragma unroll 1
  for (int level = 0; level < 2; ++level) {
    const auto [minima, shift] = level == 0 ? coarse : fine;
    if (minima != nullptr) descend(shift, [minima](unsigned i) { return key{minima[i]}; });
  }
  descend(0, [&](unsigned i) { return key{keys(i).value}; });
  best.rank([&](unsigned place, unsigned position) { positions[place] = position; });
}

}  // namespace gpu

template <gpu_execution Exec, dense_flow Flow>
void least_of_all(Exec& exec, const Flow& keys, index_t k, std::uint32_t* positions) {
  using tuning = gpu::least_tuning;
  using items = typename Flow::items_type;
  using bits = typename Flow::value_type;
  exec.note_call("tile minima and selection kernels");
  const index_t n = keys.length.bound;
  const bool is_test = exec.treats_inputs_as_long();
  gpu::minima_level<bits> fine{nullptr, row_tile_shift(n, k)};
  gpu::minima_level<bits> coarse{nullptr, widest_tile_shift};
  const int coarse_shift =
      std::clamp(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(n))) - 1 -
                     tuning::coarse_count_bits,
                 widest_tile_shift, +tuning::widest_coarse_shift);
  // Room for any shorter input too.
  const auto room = [&](int least_shift, int shift) {
    return exec.template temporary<bits>(
        min_index(n >> least_shift, (n >> shift) + tuning::most_narrow_tiles) + 1);
  };
  bits* const fine_room = room(2, tuning::shift_under_coarse);
  bits* const coarse_room = room(widest_tile_shift, tuning::widest_coarse_shift);
  if (n > tuning::longest_without_tiles || is_test || exec.preloading()) {
    fine.minima = fine_room;
    if ((n > tuning::longest_without_coarse_tiles || is_test) && n >> coarse_shift >= 4 * k) {
      fine.shift = tuning::shift_under_coarse;
      coarse = {coarse_room, coarse_shift};
    }
    gpu::find_minima(exec, keys.items, keys.length, fine, coarse);
  }
  const interval allowed{max_index(k, gpu::warp_threads), gpu::most_selecting_threads};
  const unsigned threads = std::bit_ceil(static_cast<unsigned>(allowed.clamp(n / 4)));
  gpu::launch(exec, gpu::least_of_all_kernel<items>, 1,
              {threads, gpu::best_tiles<gpu::key_word_t<items>>::bytes_for(threads)}, keys.items,
              keys.length, fine, coarse, static_cast<unsigned>(k), positions);
}

}  // namespace sluice::detail::inline SLUICE_ABI
