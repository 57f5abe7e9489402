// How a warp walks a span of consecutive positions.
#pragma once

#include <cuda/cmath>
#include <sluice/backend/cuda/common/warp_load_balance.cuh>
#include <sluice/base/numbers.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// The rows in a warp's span: the fewest with which one pass of the grid covers `n` positions.
/// Both limits are powers of two.
__device__ inline int span_rows(index_t n, int fewest, int most) {
  int rows = fewest < most ? fewest : most;
  while (rows < most && index_t{rows} * block_threads * gridDim.x < n) rows *= 2;
  return rows;
}

template <int Batch, bool IsFull, reader Reader, class Use>
__device__ __forceinline__ void read_batch(const Reader& read, index_t first, int count, int row,
                                           Use& use) {
  const int offset = (row * warp_threads) + lane_id();
  const index_t position = first + offset;
  const auto is_real = [&](int i) { return IsFull || i * warp_threads < count - offset; };
  slot<item<read_t<Reader>>> raw[Batch];
  if constexpr (!IsFull) gpu::blank(raw);
#pragma unroll
  for (int i = 0; i < Batch; ++i) {
    if (is_real(i)) raw[i].fill(read(position + (i * warp_threads)));
  }
#pragma unroll
  for (int i = 0; i < Batch; ++i) use(row + i, is_real(i), raw[i].value);
}

template <int Batch, reads_children Reader, class Use>
__device__ __forceinline__ void read_children(const Reader& read, index_t first, int count,
                                              Use& use) {
  constexpr int batch_positions = Batch * warp_threads;
  if (count <= 0) return;
  warp_load_balance window(gpu::parents_of(read), first, count);
  const auto search_row = [&](int offset) {
    if (!window.covers(offset + warp_threads)) window.slide(offset);
    return window.covers(offset + warp_threads) ? window.own_parent(offset)
                                                : window.search_alone(offset);
  };

  int offset = 0;
#pragma unroll 1
  for (; offset + batch_positions <= count; offset += batch_positions) {
    index_t parents[Batch] = {};
    if (!window.covers(offset + batch_positions)) window.slide(offset);
    if (window.covers(offset + batch_positions)) {
#pragma unroll
      for (int i = 0; i < Batch; ++i) parents[i] = window.own_parent(offset + (i * warp_threads));
    } else {
#pragma unroll 1
      for (int row = 0; row < Batch; ++row) {
#pragma unroll
        for (int i = 1; i < Batch; ++i) parents[i - 1] = parents[i];
        parents[Batch - 1] = search_row(offset + (row * warp_threads));
      }
    }
    const index_t position = first + offset + lane_id();
    slot<item<read_t<Reader>>> raw[Batch];
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      raw[i].fill(gpu::read_child(read, parents[i], position + (i * warp_threads)));
    }
#pragma unroll
    for (int i = 0; i < Batch; ++i) use((offset / warp_threads) + i, true, raw[i].value);
  }
#pragma unroll 1
  for (; offset < count; offset += warp_threads) {
    const index_t parent = search_row(offset);
    const bool is_real = offset + lane_id() < count;
    slot<item<read_t<Reader>>> raw;
    gpu::blank(raw);
    if (is_real) raw.fill(gpu::read_child(read, parent, first + offset + lane_id()));
    use(offset / warp_threads, is_real, raw.value);
  }
}

/// Reads the `count` positions from `first` on, `Batch` rows before the first use, and calls
/// `use(row, is_real, raw)` in all lanes together. `raw` holds an item only if `is_real`. A few
/// rows past the span may come too.
template <int Batch, reader Reader, class Use>
__device__ __forceinline__ void read_span(const Reader& read, index_t first, int count, Use&& use) {
  constexpr int edge_batch = Batch > 4 ? Batch / 4 : Batch;
  if constexpr (reads_children<Reader>) {
    gpu::read_children<min_index(Batch, tuning::children_batch)>(read, first, count, use);
  } else {
    int row = 0;
    if constexpr (edge_batch < Batch) {
#pragma unroll 1
      for (; (row + Batch) * warp_threads <= count; row += Batch) {
        gpu::read_batch<Batch, true>(read, first, count, row, use);
      }
    }
#pragma unroll 1
    for (; row * warp_threads < count; row += edge_batch) {
      gpu::read_batch<edge_batch, false>(read, first, count, row, use);
    }
  }
}

/// Calls `use(survives, raw)` for each row of a span, in all lanes together. Survivors are read a
/// second time. Of each read the compiler keeps the columns that are used, so the filters' own are
/// the only ones loaded in full.
template <int Batch, class Items, class Use>
__device__ __forceinline__ void read_survivors(const Items& items, index_t first, int count,
                                               const Use& use) {
#pragma unroll 1
  for (int row = 0; row * warp_threads < count; row += Batch) {
    bool kept[Batch];
    const auto test = [&](int at, bool is_real, const auto& raw) {
      kept[at - row] = is_real && items.steps.keeps(raw);
    };
    gpu::read_batch<Batch, false>(items.read, first, count, row, test);
    const index_t position = first + (row * warp_threads) + lane_id();
    slot<item<read_t<typename Items::reader_type>>> raw[Batch];
    gpu::blank(raw);
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      if (kept[i]) raw[i].fill(items.read(position + (i * warp_threads)));
    }
#pragma unroll
    for (int i = 0; i < Batch; ++i) use(kept[i], raw[i].value);
  }
}

/// The rows in a span for `for_each_in_share`. Only expand has no bound, and its spans each start
/// with a search, so there each warp takes one long span.
template <class Tuning>
__device__ int visited_rows(const extent& length, index_t n, int fewest) {
  const int rows = span_rows(n, fewest, Tuning::most_visited_rows);
  if (length.bound != unbounded || rows < Tuning::most_visited_rows) return rows;
  const index_t passes = cuda::ceil_div(n, index_t{rows} * block_threads * gridDim.x);
  return rows * static_cast<int>(min_index(passes, Tuning::most_joined_spans));
}

/// Calls `f(first, count)` for this warp's share of the spans from `begin` to `n`.
template <class F>
__device__ __forceinline__ void walk_spans(index_t n, int rows, const F& f, index_t begin = 0) {
  const int span = rows * warp_threads;
  const index_t stride = index_t{span} * block_warps * gridDim.x;
  for (index_t first = begin + (((index_t{blockIdx.x} * block_warps) + warp_id()) * span);
       first < n; first += stride) {
    f(first, static_cast<int>(min_index(span, n - first)));
  }
}

/// A load of one such item would move too few bytes.
template <class Reader>
concept reads_narrow_numbers =
    is_pointer_reader<Reader> && number<read_t<Reader>> && sizeof(read_t<Reader>) <= 2;

__device__ inline bool is_vector_aligned(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % sizeof(uint4) == 0;
}

template <number T>
__device__ __forceinline__ T number_in(const uint4& vector, int at) {
  const unsigned words[] = {vector.x, vector.y, vector.z, vector.w};
  const std::size_t byte = at * sizeof(T);
  if constexpr (sizeof(T) == sizeof(std::uint64_t)) {
    return detail::from_bits<T>((std::uint64_t{words[(byte / 4) + 1]} << 32) | words[byte / 4]);
  } else {
    return detail::from_bits<T>(words[byte / 4] >> (8 * (byte % 4)));
  }
}

/// Calls `use(item)` for as much of the start of a span as whole rows of vectors cover, and gives
/// that many positions. A lane gets consecutive items.
template <number T, std::invocable<item<T>> Use>
__device__ __forceinline__ int read_vectors(const T* data, index_t first, int count,
                                            const Use& use) {
  constexpr int loads = 2;
  constexpr int vector_items = sizeof(uint4) / sizeof(T);
  constexpr int row_items = vector_items * warp_threads;
  if (!is_vector_aligned(data + first)) return 0;
  int done = 0;
#pragma unroll 1
  for (; done + (loads * row_items) <= count; done += loads * row_items) {
    const index_t own = first + done + (lane_id() * vector_items);
    uint4 vectors[loads];
#pragma unroll
    for (int i = 0; i < loads; ++i) {
      vectors[i] = *reinterpret_cast<const uint4*>(data + own + (i * row_items));
    }
#pragma unroll
    for (int i = 0; i < loads; ++i) {
#pragma unroll
      for (int at = 0; at < vector_items; ++at) {
        const index_t position = own + (i * row_items) + at;
        use(item<T>{gpu::number_in<T>(vectors[i], at), position, position});
      }
    }
  }
  return done;
}

/// Calls `f(item)` for this thread's share of the survivors from `begin` to `n`.
template <class Tuning, class Items, class F>
__device__ __forceinline__ void for_each_in_share(const Items& items, index_t n, int rows, F&& f,
                                                  index_t begin = 0) {
  constexpr int batch = items_in<read_t<typename Items::reader_type>>(Tuning::visit_batch_bytes,
                                                                      Tuning::most_batched);
  gpu::walk_spans(
      n, rows,
      [&](index_t first, int count) {
        if constexpr (Tuning::visits_vectors && reads_narrow_numbers<typename Items::reader_type>) {
          const int done = gpu::read_vectors(items.read.data, first, count,
                                             [&](const auto& raw) { items.steps.visit(raw, f); });
          first += done;
          count -= done;
        }
        gpu::read_span<batch>(items.read, first, count,
                              [&](int /*row*/, bool is_real, const auto& raw) {
                                if (is_real) items.steps.visit(raw, f);
                              });
      },
      begin);
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
