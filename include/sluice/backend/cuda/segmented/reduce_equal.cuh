// A reduction of each row or each column. The host knows their size, so nothing is searched for.
#pragma once

#include <bit>
#include <cuda/cmath>
#include <numeric>
#include <sluice/backend/common/segment_partials.hpp>
#include <sluice/backend/cuda/common/launch.cuh>
#include <sluice/backend/cuda/common/prefetch.cuh>
#include <sluice/backend/cuda/common/warp_load.cuh>
#include <sluice/backend/cuda/segmented/warp_reduce.cuh>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// Folds the items at `first`, `first + stride`, ... before `end`. Each batch has a subtotal, so
/// that a long sum of floats loses less.
template <class Items, reducer Reducer, class Offset>
__device__ __forceinline__ typename Reducer::state fold_strided(const Items& items,
                                                                const Reducer& fold, index_t first,
                                                                Offset stride, index_t end) {
  constexpr int loads = reduces_states<Reducer> ? items_in<typename Reducer::state>(
                                                      segmented_tuning::states_batch_bytes,
                                                      segmented_tuning::most_loads)
                                                : batch_loads<Items>;
  auto total = fold.identity();
#pragma unroll 1
  for (; first + ((loads - 1) * stride) < end; first += loads * stride) {
    total = detail::extend(fold, total, gpu::fold_full_batch<loads>(items, fold, first, stride));
  }
  constexpr int last_loads = loads > 1 ? loads / 2 : 1;
#pragma unroll 1
  for (; first < end; first += last_loads * stride) {
    gpu::fold_batch<last_loads>(items, fold, first, stride, static_cast<Offset>(end - first),
                                total);
  }
  return total;
}

template <class Items, class T = read_t<typename Items::reader_type>>
concept reads_plain_numbers =
    is_pointer_reader<typename Items::reader_type> && number<T> && sizeof(T) <= 8;

/// Whether every row is a whole number of aligned vectors.
template <class Items>
SLUICE_FN bool has_vector_rows([[maybe_unused]] const Items& items, [[maybe_unused]] index_t size) {
  if constexpr (reads_plain_numbers<Items>) {
    const auto start = reinterpret_cast<std::uintptr_t>(items.read.data);
    return (start | (size * sizeof(*items.read.data))) % sizeof(uint4) == 0;
  } else {
    return false;
  }
}

/// Folds one lane's share of a span of whole vectors. A few lanes then read a cache line of a short
/// row at once, and on a long one they have more bytes in flight.
template <reads_plain_numbers Items, reducer Reducer>
__device__ __forceinline__ typename Reducer::state fold_vectors(const Items& items,
                                                                const Reducer& fold, interval span,
                                                                int member, int lanes) {
  using value = read_t<typename Items::reader_type>;
  constexpr int width = sizeof(uint4) / sizeof(value);
  constexpr int batch = batch_loads<Items, segmented_tuning::most_warp_loads>;
  const int stride = lanes * width;
  auto total = fold.identity();
#pragma unroll 1
  for (index_t first = span.begin + (member * width); first < span.end;
       first += batch / width * stride) {
    const auto room = static_cast<int>(min_index(span.end - first, batch * warp_threads));
    const auto is_real = [&](int i) { return i < width || i / width * stride < room; };
    const auto position_of = [&](unsigned i) {
      return first + ((i / width * stride) + (i % width));
    };
    uint4 vectors[batch / width] = {};
#pragma unroll
    for (int i = 0; i < batch; i += width) {
      if (is_real(i))
        vectors[i / width] = *reinterpret_cast<const uint4*>(items.read.data + position_of(i));
    }
    slot<item<value>> loaded[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      loaded[i].fill(item<value>{gpu::number_in<value>(vectors[i / width], i % width),
                                 position_of(i), position_of(i)});
    }
    auto subtotal = fold.identity();
    gpu::fold_loaded(items, fold, loaded, position_of, is_real, subtotal);
    total = detail::extend(fold, total, subtotal);
  }
  return total;
}

/// A thread takes whole rows of up to `Longest` items, and has two of them in flight.
template <int Longest, class Items, reducer Reducer, writer Writer>
__global__ void __launch_bounds__(block_threads)
    reduce_short_rows_kernel(Items items, equal_groups rows, Reducer fold, Writer out) {
  constexpr int batch = max_index(1, batch_loads<Items, 2 * Longest> / Longest);
  const auto size = static_cast<int>(rows.size);
  const auto is_real = [size](int i) { return i == 0 || i < size; };
  const index_t count = rows.count.get();
#pragma unroll 1
  for (index_t first = (index_t{blockIdx.x} * batch * block_threads) + threadIdx.x; first < count;
       first += index_t{gridDim.x} * batch * block_threads) {
    slot<item<read_t<typename Items::reader_type>>> loaded[batch][Longest];
    gpu::blank(loaded);
#pragma unroll
    for (int own = 0; own < batch; ++own) {
      const index_t row = first + (own * block_threads);
#pragma unroll
      for (int i = 0; i < Longest; ++i) {
        if (row < count && is_real(i)) loaded[own][i].fill(items.read(rows.offset(row) + i));
      }
    }
#pragma unroll
    for (int own = 0; own < batch; ++own) {
      const index_t row = first + (own * block_threads);
      if (row >= count) break;
      auto total = fold.identity();
      gpu::fold_loaded(
          items, fold, loaded[own], [&](int i) { return rows.offset(row) + i; }, is_real, total);
      out.put(row, fold.finish(total));
    }
  }
}

/// A team of `1 << team_bits` lanes takes a row, or one of its `results.parts`.
template <class Items, reducer Reducer, writer Writer>
__global__ void __launch_bounds__(block_threads)
    reduce_rows_kernel(Items items, equal_groups rows, Reducer fold, int team_bits,
                       index_t part_size, split_partials<Reducer, Writer> results) {
  const int lanes = 1 << team_bits;
  const int member = lane_id() & (lanes - 1);
  const index_t teams = rows.count.get() * results.parts;
  const index_t warp = (index_t{blockIdx.x} * block_warps) + warp_id();
#pragma unroll 1
  for (index_t first = (warp * warp_threads) >> team_bits; first < teams;
       first += (index_t{gridDim.x} * block_threads) >> team_bits) {
    if (threadIdx.x == 0 && lanes < warp_threads) {
      gpu::prefetch_ahead(items.read, rows.offset(first), rows.size * (block_threads >> team_bits),
                          rows.offset(teams));
    }
    const index_t team = first + (lane_id() >> team_bits);
    index_t row = team;
    index_t part = 0;
    interval span = rows.span(row);
    if (results.parts > 1) {  // and then teams are few
      row = static_cast<unsigned>(team) / static_cast<unsigned>(results.parts);
      part = team - (row * results.parts);
      const index_t begin = rows.offset(row) + (part * part_size);
      span = rows.span(row).clip({begin, begin + part_size});
    }
    if (team >= teams) span.end = 0;
    auto total = [&] {
      if constexpr (reads_plain_numbers<Items>) {
        if (gpu::has_vector_rows(items, rows.size))
          return gpu::fold_vectors(items, fold, span, member, lanes);
      }
      return gpu::fold_strided(items, fold, span.begin + member, lanes, span.end);
    }();
#pragma unroll 1
    for (int bit = 1; bit < lanes; bit *= 2) {
      total = fold.combine(total, gpu::value_of_lane(total, lane_id() ^ bit));
    }
    if (team < teams && member == 0) results.record(fold, row, part, total);
  }
}

template <class Items, reducer Reducer, writer Writer>
void reduce_rows(execution& exec, const Items& items, const equal_groups& rows, const Reducer& fold,
                 const Writer& out);

/// Finishes the groups that were split.
template <reducer Reducer, writer Writer>
void reduce_parts(execution& exec, const extent& groups, const Reducer& fold,
                  const split_partials<Reducer, Writer>& results) {
  if (results.parts == 1 && !exec.preloading()) return;
  const fused<pointer_reader<typename Reducer::state>> states{{results.states}, {}};
  if constexpr (reduces_states<Reducer>) {
    if (results.parts == 1) return;  // this kernel is loaded
    gpu::reduce_rows(exec, states, {groups, results.parts}, fold, results.out);
  } else {
    gpu::reduce_rows(exec, states, {groups, results.parts}, state_reducer<Reducer>{fold},
                     results.out);
  }
}

template <class Items, reducer Reducer, writer Writer>
void reduce_rows(execution& exec, const Items& items, const equal_groups& rows, const Reducer& fold,
                 const Writer& out) {
  using tuning = segmented_tuning;
  exec.note_call("kernel that reduces each row");
  constexpr int longest = batch_loads<Items, tuning::longest_for_thread>;
  if constexpr (!reduces_states<Reducer> && longest > 1) {
    if (rows.size > 0 && rows.size <= longest) {
      constexpr auto kernel = reduce_short_rows_kernel<longest, Items, Reducer, Writer>;
      const index_t blocks = gpu::grid_for<kernel>(
          exec, cuda::ceil_div(rows.count.bound, 2 * block_threads), tuning::row_waves);
      return gpu::launch(exec, kernel, blocks, block_threads, items, rows, fold, out);
    }
  }
  // Picking is cheap beside the shuffles of its large states, so there a lane takes more items.
  const index_t lane_items =
      picking_reducer<Reducer, typename Items::value_type> || gpu::has_vector_rows(items, rows.size)
          ? tuning::most_warp_loads
          : tuning::most_loads;
  const index_t lanes = interval{1, warp_threads}.clamp(cuda::ceil_div(rows.size, lane_items));
  const auto team_bits = static_cast<int>(std::bit_width(static_cast<unsigned>(lanes - 1)));
  constexpr index_t least_part =
      reduces_states<Reducer> ? tuning::least_states_part : tuning::least_row_part;
  const index_t parts =
      max_index(1, min_index(tuning::row_warps / rows.count.bound, rows.size / least_part));
  const index_t part_size =
      cuda::ceil_div(cuda::ceil_div(rows.size, parts), least_part) * least_part;
  const auto results = split_partials<Reducer, Writer>::allocate(
      exec, rows.count.bound, parts == 1 ? 1 : cuda::ceil_div(rows.size, part_size), out);

  constexpr auto kernel = reduce_rows_kernel<Items, Reducer, Writer>;
  const index_t blocks = gpu::grid_for<kernel>(
      exec, cuda::ceil_div(rows.count.bound * results.parts, block_threads >> team_bits),
      tuning::row_waves);
  gpu::launch(exec, kernel, blocks, block_threads, items, rows, fold, team_bits, part_size,
              results);
  gpu::reduce_parts(exec, rows.count, fold, results);
}

/// A band is every `results.parts`th row. Neighbouring threads then read neighbouring items,
/// however few the columns are.
template <class Items, reducer Reducer, writer Writer>
__global__ void __launch_bounds__(block_threads)
    reduce_bands_kernel(Items items, column_groups groups, Reducer fold,
                        split_partials<Reducer, Writer> results) {
  const index_t columns = groups.count.get();
  for (index_t own = (index_t{blockIdx.x} * block_threads) + threadIdx.x;
       own < columns * results.parts; own += index_t{gridDim.x} * block_threads) {
    const index_t band = own < columns ? 0 : own / columns;
    const index_t column = own - (band * columns);
    results.record(fold, column, band,
                   gpu::fold_strided(items, fold, (band * groups.pitch) + column,
                                     groups.pitch * results.parts, groups.size * groups.pitch));
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu

namespace sluice::detail::inline SLUICE_ABI {

template <gpu_execution Exec, any_flow Flow, reducer Reducer, writer Writer>
void reduce_columns(Exec& exec, const Flow& in, const column_groups& groups, const Reducer& fold,
                    const Writer& out) {
  const index_t columns = groups.count.bound;
  if (columns == 0) return;
  exec.note_call("kernel that reduces each column");
  using tuning = gpu::segmented_tuning;
  constexpr auto kernel = gpu::reduce_bands_kernel<typename Flow::items_type, Reducer, Writer>;
  const index_t wave = gpu::grid_for<kernel>(exec, unbounded, 1) * gpu::block_threads;
  index_t bands = min_index(wave / columns, groups.size / tuning::least_band_rows);
  // So that a warp's loads stay aligned from one of its rows to the next.
  const index_t aligned = gpu::warp_threads / std::gcd(groups.pitch, index_t{gpu::warp_threads});
  if (bands >= 8 * aligned) bands -= bands % aligned;
  if (bands < tuning::fewest_bands) bands = 1;
  const auto results = split_partials<Reducer, Writer>::allocate(exec, columns, bands, out);
  const index_t blocks = gpu::grid_for<kernel>(
      exec, cuda::ceil_div(columns * bands, gpu::block_threads), tuning::row_waves);
  gpu::launch(exec, kernel, blocks, gpu::block_threads, in.items, groups, fold, results);
  gpu::reduce_parts(exec, groups.count, fold, results);
}

}  // namespace sluice::detail::inline SLUICE_ABI
