// The least few of each row on the CPU. The threads share out the tiles, so that few rows keep
// them busy too. A row's k least keys are then all in its k best tiles.
#pragma once

#include <algorithm>
#include <array>
#include <cuda/cmath>
#include <sluice/backend/common/sort_limits.hpp>
#include <sluice/backend/cpu/pieces.hpp>
#include <sluice/flow/grouping.hpp>
#include <sluice/flow/sink.hpp>
#include <span>

namespace sluice::detail::inline SLUICE_ABI {
namespace cpu {

/// The k least of the keys that it is offered. An entry is a key over its number, so that one
/// comparison orders ties too.
template <std::unsigned_integral Bits>
class least_entries {
 public:
  using entry = std::conditional_t<sizeof(Bits) <= 4, std::uint64_t, __uint128_t>;

  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
  explicit least_entries(index_t k) : k_(k) {}

  void offer(Bits key, index_t number) {
    const entry offered = (entry{key} << 32) | number;
    if (offered >= limit_) return;
    entries_[size_++] = offered;
    if (size_ == 2 * k_) prune();
  }

  /// The least, in any order.
  std::span<entry> finish() {
    if (size_ > k_) prune();
    return {entries_.data(), entries_.data() + size_};
  }

  static index_t number_of(entry one) { return static_cast<std::uint32_t>(one); }

 private:
  void prune() {
    std::nth_element(entries_.data(), entries_.data() + k_ - 1, entries_.data() + size_);
    limit_ = entries_[k_ - 1];
    size_ = k_;
  }

  index_t k_;
  index_t size_ = 0;
  entry limit_ = ~entry{0};
  std::array<entry, std::size_t{2} * most_kept_of_row> entries_;
};

template <cpu_execution Exec, dense_flow Flow, writer Writer>
void least_in_rows(Exec& exec, const Flow& keys, const extent& height, const extent& row_length,
                   index_t k, const Writer& out) {
  using bits = typename Flow::value_type;
  using least = cpu::least_entries<bits>;
  exec.note_call("the best tiles of each row on the CPU's threads");
  const index_t tile_items = index_t{1} << row_tile_shift(row_length.bound, k);
  auto* const minima =
      exec.template temporary<bits>(height.bound * cuda::ceil_div(row_length.bound, tile_items));
  if (!exec.is_live()) return;
  const index_t width = row_length.get();
  const index_t tiles = cuda::ceil_div(width, tile_items);
  const auto columns_of = [&](index_t tile) {
    return interval{tile * tile_items, min_index((tile + 1) * tile_items, width)};
  };

  const pieces of_tiles(height.get() * tiles, cuda::ceil_div(cpu_grain, tile_items));
  parallel_for(of_tiles.count(), [&](index_t piece) {
    const auto items = keys.items;
    for (index_t tile = of_tiles.begin(piece); tile < of_tiles.end(piece); ++tile) {
      const index_t first = tile / tiles * width;
      const interval columns = columns_of(tile % tiles);
      bits minimum = items(first + columns.begin).value;
      for (index_t column = columns.begin + 1; column < columns.end; ++column) {
        minimum = std::min(minimum, items(first + column).value);
      }
      minima[tile] = minimum;
    }
  });

  const pieces of_rows(height.get(), cuda::ceil_div(cpu_grain, tiles + (k * tile_items)));
  parallel_for(of_rows.count(), [&](index_t piece) {
    const auto items = keys.items;
    for (index_t row = of_rows.begin(piece); row < of_rows.end(piece); ++row) {
      least best_tiles(k);
      for (index_t tile = 0; tile < tiles; ++tile) {
        best_tiles.offer(minima[(row * tiles) + tile], tile);
      }
      least best_keys(k);
      for (const auto tile : best_tiles.finish()) {
        const interval columns = columns_of(least::number_of(tile));
        for (index_t column = columns.begin; column < columns.end; ++column) {
          best_keys.offer(items((row * width) + column).value, column);
        }
      }
      const auto best = best_keys.finish();
      std::sort(best.begin(), best.end());
      for (index_t j = 0; j < std::ssize(best); ++j) {
        out.put((row * k) + j, (row * width) + least::number_of(best[j]));
      }
    }
  });
}

}  // namespace cpu

template <cpu_execution Exec, dense_flow Flow, writer Writer>
void least_in_rows(Exec& exec, const Flow& keys, const equal_groups& rows, index_t k,
                   const Writer& out) {
  cpu::least_in_rows(exec, keys, rows.count, {rows.size}, k, out);
}

template <cpu_execution Exec, dense_flow Flow>
void least_of_all(Exec& exec, const Flow& keys, index_t k, std::uint32_t* positions) {
  cpu::least_in_rows(exec, keys, {1}, keys.length, k, pointer_writer<std::uint32_t>{positions});
}

}  // namespace sluice::detail::inline SLUICE_ABI
