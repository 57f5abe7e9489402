// Finds the k least of many keys, with one read of them and no wait.
//
// Cut the keys into tiles, and order the tiles by their least key, ties to the earliest. An item
// outside the first k tiles has an item ahead of it in each of those, so only they need sorting.
// The work does not depend on the values.
#pragma once

#include <cuda/cmath>
#include <sluice/algorithms/lengths.hpp>
#include <sluice/algorithms/sort/radix_sort.hpp>
#include <sluice/backend/reduce.hpp>
#include <sluice/backend/sort.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// The base 2 logarithm of the tile, or 0 to sort everything. There are n / tile minima and
/// k * tile candidates to sort, which is least when the two are equal.
inline int selection_shift(index_t n, index_t k) {
  int shift = 0;
  while (shift < widest_tile_shift && k <= n >> (2 * (shift + 1))) ++shift;
  return shift >= 2 ? shift : 0;
}

struct tiles_of {
  int shift;

  SLUICE_FN index_t operator()(index_t length) const {
    return cuda::ceil_div(length, index_t{1} << shift);
  }
};

/// The position of each item of the chosen tiles. Without `tiles`, every item is a candidate.
struct candidate_position {
  const std::uint32_t* tiles = nullptr;
  int shift = 0;

  SLUICE_FN index_t operator()(index_t i) const {
    if (tiles == nullptr) return i;
    return (index_t{tiles[i >> shift]} << shift) + (i & ((index_t{1} << shift) - 1));
  }
};

/// Only the last of the chosen tiles can be short.
struct candidate_count {
  candidate_position at;
  extent chosen;
  extent all;

  SLUICE_FN index_t operator()() const {
    const index_t room = chosen.get() << at.shift;
    return room == 0 ? 0 : room - max_index(at(room - 1) + 1 - all.get(), 0);
  }
};

struct candidates {
  candidate_position at;
  extent length;
};

/// In their own order, the positions of as many of the least keys as are `chosen`.
template <bool Sized, any_execution Exec, std::unsigned_integral Bits>
void least_positions(Exec& exec, const Bits* keys, const extent& length, const extent& chosen,
                     std::uint32_t* positions) {
  auto* best = exec.template temporary<std::uint32_t>(length.bound);
  detail::sort_by_bits(exec, detail::source_flow<Sized>(pointer_reader<Bits>{keys}, length), best);
  detail::sort_columns<unsigned_order<std::uint32_t>>(
      exec, detail::source_flow<Sized>(pointer_reader<std::uint32_t>{best}, chosen),
      sort_column<std::uint32_t, own_value>{{}, positions}, no_column{});
}

/// The position of the earliest least key.
template <std::unsigned_integral Bits>
struct least_key_reducer {
  struct state {
    Bits key;
    std::uint32_t position;
  };
  using result = std::uint32_t;

  [[nodiscard]] SLUICE_FN static state identity() {
    return {static_cast<Bits>(~Bits{}), ~result{}};
  }
  [[nodiscard]] SLUICE_FN static state lift(Bits key, index_t position) {
    return {key, static_cast<result>(position)};
  }
  [[nodiscard]] SLUICE_FN static state combine(const state& a, const state& b) {
    const bool is_level = b.key == a.key;
    const bool is_ahead = is_level ? b.position < a.position : b.key < a.key;
    return is_ahead ? b : a;
  }
  [[nodiscard]] SLUICE_FN static result finish(const state& least) { return least.position; }
};

/// Whether one block can find the k least, and put them in order.
inline bool is_few(index_t k, const extent& length) {
  return k > 0 && k <= most_kept_of_row && length.bound <= longest_sort;
}

/// The positions of the `k` least, in order, for a `k` that `is_few`.
template <any_execution Exec, dense_flow Flow>
candidate_position least_few(Exec& exec, const Flow& keys, index_t k) {
  auto* positions = exec.template temporary<std::uint32_t>(k);
  if (k == 1) {
    reduce_items(exec, keys, least_key_reducer<typename Flow::value_type>{}, positions);
  } else {
    least_of_all(exec, keys, k, positions);
  }
  return {positions};
}

/// Positions of `keys` that include those of the `k` least. Those of equal keys are in order.
template <any_execution Exec, dense_flow Flow>
candidates select_candidates(Exec& exec, const Flow& keys, index_t k, const char* op) {
  using bits = typename Flow::value_type;
  const index_t n = keys.length.bound;
  if (k == 0) return {};
  if (is_few(k, keys.length))
    return {detail::least_few(exec, keys, k),
            detail::limit_length<Flow::sized>(exec, keys.length, k)};
  const int shift = selection_shift(n, k);
  if (shift == 0) return {{}, keys.length};

  const extent tiles = detail::derive_length<Flow::sized>(exec, keys.length, tiles_of{shift});
  check_sort_size(op, tiles.bound);
  auto* minima = exec.template temporary<bits>(tiles.bound);
  tile_minima(exec, keys, shift, minima);
  // In their own order, so that ties among the candidates go to the earliest.
  const extent chosen = detail::derive_length<Flow::sized>(exec, tiles, length_up_to{k});
  auto* in_order = exec.template temporary<std::uint32_t>(chosen.bound);
  detail::least_positions<Flow::sized>(exec, minima, tiles, chosen, in_order);
  const candidate_position at{in_order, shift};
  return {at, detail::stored_length(exec, chosen.bound << shift,
                                    candidate_count{at, chosen, keys.length})};
}

}  // namespace sluice::detail::inline SLUICE_ABI
