// The sort primitives on the CPU.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cuda/cmath>
#include <functional>
#include <memory>
#include <numeric>
#include <sluice/backend/common/sort_limits.hpp>
#include <sluice/backend/cpu/pieces.hpp>
#include <sluice/backend/cpu/select.hpp>
#include <sluice/flow/grouping.hpp>

namespace sluice::detail::inline SLUICE_ABI {
namespace cpu {

inline constexpr int digit_bits = 8;
inline constexpr index_t digits = index_t{1} << digit_bits;

/// Long enough that a piece's items for one digit fill whole cache lines.
inline constexpr index_t radix_piece = 65536;

/// One pass of a radix sort, by the digit of the sort bits at `shift`.
template <class Order>
struct radix_pass {
  using key = typename Order::key_type;

  pieces work;
  index_t* places;  // for each piece and digit: a count, and then where the next such key goes
  int shift;

  [[nodiscard]] index_t digit(key of) const {
    return static_cast<index_t>((Order::sort_bits(of) >> shift) % digits);
  }

  /// False if all the keys have the same digit, so that nothing need move.
  bool count(const key* keys) const {
    parallel_for(work.count(), [&](index_t piece) {
      const radix_pass own = *this;
      index_t* counts = places + (piece * digits);
      std::fill_n(counts, digits, 0);
      for (index_t i = work.begin(piece), end = work.end(piece); i < end; ++i) {
        ++counts[own.digit(keys[i])];
      }
    });
    index_t total = 0;
    for (index_t d = 0; d < digits; ++d) {
      const index_t before = total;
      for (index_t piece = 0; piece < work.count(); ++piece) {
        total += std::exchange(places[(piece * digits) + d], total);
      }
      if (total - before == work.n) return false;
    }
    return true;
  }

  template <class Payload>
  void move(const key* keys, key* keys_to, const Payload* payload, Payload* payload_to) const {
    parallel_for(work.count(), [&](index_t piece) {
      const radix_pass own = *this;
      index_t* next = places + (piece * digits);
      for (index_t i = work.begin(piece), end = work.end(piece); i < end; ++i) {
        const index_t to = next[own.digit(keys[i])]++;
        keys_to[to] = keys[i];
        if constexpr (!std::is_same_v<Payload, no_payload>) payload_to[to] = payload[i];
      }
    });
  }
};

}  // namespace cpu

template <cpu_execution Exec, class Order, class Key, class Payload>
void radix_sort(Exec& exec, Order /*order*/, const extent& length, const Key* keys,
                Key* sorted_keys, const Payload* payload, Payload* sorted_payload) {
  exec.note_call("a radix sort on the CPU's threads");
  constexpr bool has_payload = !std::is_same_v<Payload, no_payload>;
  auto* places = exec.template temporary<index_t>(pieces(length.bound, cpu::radix_piece).count() *
                                                  cpu::digits);
  auto* spare_keys = exec.template temporary<Key>(length.bound);
  auto* spare_payload = exec.template temporary<Payload>(has_payload ? length.bound : 0);
  if (!exec.is_live()) return;

  const index_t n = length.get();
  const pieces work(n, cpu::radix_piece);
  for (int shift = 0; shift < static_cast<int>(8 * sizeof(Key)); shift += cpu::digit_bits) {
    const cpu::radix_pass<Order> pass{work, places, shift};
    if (!pass.count(keys)) continue;
    const bool to_spare = keys != spare_keys;
    Key* keys_to = to_spare ? spare_keys : sorted_keys;
    Payload* payload_to = to_spare ? spare_payload : sorted_payload;
    pass.move(keys, keys_to, payload, payload_to);
    keys = keys_to;
    payload = payload_to;
  }
  if (keys == sorted_keys) return;
  std::copy_n(keys, n, sorted_keys);
  if constexpr (has_payload) std::copy_n(payload, n, sorted_payload);
}

// Not std::stable_sort, which allocates.
template <cpu_execution Exec, class Entry, class Before>
void merge_sort(Exec& exec, const Entry* unsorted, Entry* entries, const extent& length,
                const Before& before) {
  exec.note_call("a merge sort on the CPU's threads");
  auto* spare = exec.template temporary<Entry>(length.bound);
  if (!exec.is_live()) return;

  const index_t n = length.get();
  if (n > 1 && std::bit_width(static_cast<std::uint64_t>(n - 1)) % 2 == 1)
    std::swap(entries, spare);
  if (entries != unsorted) {
    const pieces parts(n, cpu_grain);
    parallel_for(parts.count(), [&](index_t piece) {
      std::uninitialized_copy(unsorted + parts.begin(piece), unsorted + parts.end(piece),
                              entries + parts.begin(piece));
    });
  }
  for (index_t width = 1; width < n; width *= 2) {
    const pieces pairs(cuda::ceil_div(n, 2 * width), cuda::ceil_div(cpu_grain, 2 * width));
    parallel_for(pairs.count(), [&](index_t piece) {
      const Before own = before;
      for (index_t pair = pairs.begin(piece); pair < pairs.end(piece); ++pair) {
        const index_t first = 2 * width * pair;
        const Entry* middle = entries + min_index(first + width, n);
        std::merge<const Entry*, const Entry*>(entries + first, middle, middle,
                                               entries + min_index(first + (2 * width), n),
                                               spare + first, std::cref(own));
      }
    });
    std::swap(entries, spare);
  }
}

template <cpu_execution Exec, dense_flow Flow, writer Writer>
void sort_short_rows(Exec& exec, const Flow& keys, const equal_groups& rows, index_t k,
                     const Writer& out) {
  exec.note_call("a sort of each row on the CPU's threads");
  if (!exec.is_live()) return;
  // The key over its column, so that one comparison orders ties too.
  using entry =
      std::conditional_t<sizeof(typename Flow::value_type) <= 4, std::uint64_t, __uint128_t>;
  const index_t width = rows.size;
  const pieces work(rows.count.get(), cuda::ceil_div(cpu_grain, width));
  parallel_for(work.count(), [&](index_t piece) {
    const auto items = keys.items;
    std::array<entry, longest_short_row> entries;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (index_t row = work.begin(piece); row < work.end(piece); ++row) {
      for (index_t column = 0; column < width; ++column) {
        entries[column] = (entry{items((row * width) + column).value} << 32) | column;
      }
      if (k < width) std::nth_element(entries.data(), entries.data() + k, entries.data() + width);
      std::sort(entries.data(), entries.data() + k);
      for (index_t j = 0; j < k; ++j) {
        out.put((row * k) + j, (row * width) + static_cast<std::uint32_t>(entries[j]));
      }
    }
  });
}

template <cpu_execution Exec, dense_flow Flow>
void tile_minima(Exec& exec, const Flow& keys, int shift, typename Flow::value_type* out) {
  exec.note_call("the minimum of each tile on the CPU's threads");
  if (!exec.is_live()) return;
  const index_t n = keys.length.get();
  const index_t tile_items = index_t{1} << shift;
  const pieces tiles(cuda::ceil_div(n, tile_items), cuda::ceil_div(cpu_grain, tile_items));
  parallel_for(tiles.count(), [&](index_t piece) {
    const auto items = keys.items;
    for (index_t tile = tiles.begin(piece); tile < tiles.end(piece); ++tile) {
      const index_t end = min_index((tile + 1) * tile_items, n);
      auto least = items(tile * tile_items).value;
      for (index_t i = (tile * tile_items) + 1; i < end; ++i) {
        least = std::min(least, items(i).value);
      }
      out[tile] = least;
    }
  });
}

}  // namespace sluice::detail::inline SLUICE_ABI
