// The least few, or all, of each row of unsigned integers, in order.
//
// To find a few, it cuts each row into tiles and looks only at the best tiles, as
// top_k_candidates.hpp does for a whole sequence. So the work does not depend on the values.
#pragma once

#include <cuda/cmath>
#include <sluice/algorithms/segmented/member_places.hpp>
#include <sluice/algorithms/sort/radix_sort.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// `find(origin)`, in the 32 bits that sorts carry.
template <class Find>
struct of_origin_step : step {
  static constexpr bool reads_value = false;
  static constexpr bool reads_origin = true;

  Find find;

  template <class T>
  SLUICE_FN std::uint32_t operator()(const T& /*value*/, index_t origin) const {
    return static_cast<std::uint32_t>(find(origin));
  }
};

/// Takes members in the order of their keys, whose origins are their positions. Gives those
/// positions group by group. So no mix of sizes is slower than another.
template <any_execution Exec, dense_flow Flow, class GroupOf>
const std::uint32_t* regroup(Exec& exec, const Flow& by_key, const GroupOf& group_of) {
  using number = std::uint32_t;
  auto* groups = exec.template temporary<number>(by_key.length.bound);
  auto* positions = exec.template temporary<number>(by_key.length.bound);
  detail::sort_columns<unsigned_order<number>>(
      exec, by_key, sort_column<number, of_origin_step<GroupOf>>{{{}, group_of}, groups},
      sort_column<number, of_origin_step<own_value>>{{}, positions});
  return positions;
}

template <any_execution Exec>
extent length_of_rows(Exec& exec, const extent& rows, index_t width) {
  if (rows.device_value == nullptr) return {rows.bound * width};
  return detail::derive_length<false>(exec, rows, items_in_groups{width});
}

/// `sort_short_rows`, for rows of any width.
template <any_execution Exec, dense_flow Keys, writer Writer>
void sort_rows(Exec& exec, const Keys& keys, const equal_groups& rows, index_t k,
               const Writer& out) {
  if (rows.size <= longest_short_row) return sort_short_rows(exec, keys, rows, k, out);
  auto* by_key = exec.template temporary<std::uint32_t>(keys.length.bound);
  detail::sort_by_bits(exec, keys, by_key);
  const auto positions = detail::source_flow<false>(position_reader{}, keys.length);
  const std::uint32_t* sorted = detail::regroup(
      exec, detail::pick_items<false>(positions, sorted_position{by_key}, keys.length),
      divided_position<false>{fixed_divisor(rows.size)});
  const auto kept = detail::pick_items<false>(
      detail::source_flow<false>(pointer_reader<std::uint32_t>{sorted}, keys.length),
      strided_stretches{fixed_divisor(k), rows.size}, detail::length_of_rows(exec, rows.count, k));
  for_each_item(exec, kept, store_at_position<Writer>{{out, room_for(unbounded)}});
}

/// The base 2 logarithm of the tile, or 0 to sort whole rows. There are width / tile minima and
/// k * tile candidates to sort, and the candidates must fit in a block.
inline int row_tile_shift(index_t width, index_t k) {
  int shift = 0;
  while (shift < widest_tile_shift && k <= width >> (2 * (shift + 1)) &&
         k << (shift + 1) <= longest_short_row) {
    ++shift;
  }
  return shift >= 2 ? shift : 0;
}

/// What a position stands for where a row has been made longer.
inline constexpr index_t row_padding = -1;

/// From a position in rows that are padded to `width`, to the one in the source's rows.
struct padded_rows {
  fixed_divisor width;
  index_t source_width;

  [[nodiscard]] SLUICE_FN index_t in_source(index_t row, index_t column) const {
    return column < source_width ? (row * source_width) + column : row_padding;
  }
  SLUICE_FN index_t operator()(index_t position) const {
    const index_t row = width.quotient(position);
    return in_source(row, position - (row * width.value()));
  }
};

/// The same, for rows that are made of chosen tiles of the source's.
struct tiled_rows : padded_rows {
  const std::uint32_t* chosen;  // the number of each tile in its row
  int shift;

  SLUICE_FN index_t operator()(index_t position) const {
    const index_t first = index_t{chosen[position >> shift]} << shift;
    return in_source(width.quotient(position), first + (position & ((1 << shift) - 1)));
  }
};

/// Padding has the greatest key and ends its row, so every item comes before it.
template <reader Keys, std::derived_from<padded_rows> Rows>
struct tiled_key_reader {
  Keys keys;
  Rows at;

  SLUICE_FN item<read_t<Keys>> operator()(index_t position) const {
    const index_t source = at(position);
    const read_t<Keys> key = keys(max_index(source, 0)).value;
    return {source == row_padding ? limits_of<read_t<Keys>>::max() : key, position, position};
  }
};

template <any_execution Exec, dense_flow Keys, std::derived_from<padded_rows> Rows>
auto tiled_keys(Exec& exec, const Keys& keys, const extent& rows, const Rows& at) {
  return detail::source_flow<false>(
      tiled_key_reader<typename Keys::items_type, Rows>{keys.items, at},
      detail::length_of_rows(exec, rows, at.width.value()));
}

template <writer Writer>
struct untiled_writer {
  using value_type = index_t;

  tiled_rows at;
  Writer out;

  SLUICE_FN void put(index_t position, index_t chosen) const { out.put(position, at(chosen)); }
};

/// Takes a position among `best`, and stores the number in its row of the tile that it lists.
struct tile_number_writer {
  using value_type = index_t;

  const std::uint32_t* best;
  divided_position<true> in_row;
  std::uint32_t* numbers;

  SLUICE_FN void put(index_t position, index_t chosen) const {
    numbers[position] = static_cast<std::uint32_t>(in_row(best[chosen]));
  }
};

template <any_execution Exec, dense_flow Keys, writer Writer>
void least_in_rows(Exec& exec, const Keys& keys, const equal_groups& rows, index_t k,
                   const Writer& out);

/// The numbers of each row's k best tiles, ascending, so that ties go to the earliest.
template <any_execution Exec, dense_flow Keys>
const std::uint32_t* best_tiles(Exec& exec, const Keys& keys, const equal_groups& rows, index_t k,
                                int shift) {
  using bits = typename Keys::value_type;
  using number = std::uint32_t;
  const index_t tiles = cuda::ceil_div(rows.size, index_t{1} << shift);
  const extent all_tiles = detail::length_of_rows(exec, rows.count, tiles);
  auto* minima = exec.template temporary<bits>(all_tiles.bound);
  if (tiles << shift == rows.size) {
    tile_minima(exec, keys, shift, minima);
  } else {
    const padded_rows padded{fixed_divisor(tiles << shift), rows.size};
    tile_minima(exec, detail::tiled_keys(exec, keys, rows.count, padded), shift, minima);
  }

  const extent chosen = detail::length_of_rows(exec, rows.count, k);
  auto* best = exec.template temporary<number>(chosen.bound);
  auto* numbers = exec.template temporary<number>(chosen.bound);
  detail::least_in_rows(exec, detail::source_flow<false>(pointer_reader<bits>{minima}, all_tiles),
                        {rows.count, tiles}, k, pointer_writer<number>{best});
  sort_short_rows(exec, detail::source_flow<false>(pointer_reader<number>{best}, chosen),
                  {rows.count, k}, k, tile_number_writer{best, {fixed_divisor(tiles)}, numbers});
  return numbers;
}

/// `sort_rows`, for a k that may be far under the width.
template <any_execution Exec, dense_flow Keys, writer Writer>
void least_in_rows(Exec& exec, const Keys& keys, const equal_groups& rows, index_t k,
                   const Writer& out) {
  const int shift = row_tile_shift(rows.size, k);
  if (shift == 0) return detail::sort_rows(exec, keys, rows, k, out);
  const tiled_rows candidates{{fixed_divisor(k << shift), rows.size},
                              detail::best_tiles(exec, keys, rows, k, shift),
                              shift};
  sort_short_rows(exec, detail::tiled_keys(exec, keys, rows.count, candidates),
                  {rows.count, k << shift}, k, untiled_writer<Writer>{candidates, out});
}

}  // namespace sluice::detail::inline SLUICE_ABI
