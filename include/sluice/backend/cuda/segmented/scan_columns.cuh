// A scan of each column. A thread takes a band of one column, and its neighbours the same rows of
// the next columns. If there are several bands, their totals are found and scanned first.
#pragma once

#include <sluice/backend/cuda/segmented/scan.cuh>
#include <sluice/backend/cuda/segmented/warp_reduce.cuh>
#include <sluice/base/convert.hpp>
#include <sluice/flow/stretch.hpp>
#include <sluice/runtime/padding.hpp>

namespace sluice::detail::inline SLUICE_ABI {
namespace gpu {

/// Without it, ptxas saves registers by keeping fewer loads in flight.
template <class T>
inline constexpr int band_blocks = number<T> ? 4 : 1;

struct column_bands {
  equal_groups columns;
  index_t bands;
  index_t band_rows;

  /// Calls `f(number, is_first, positions)` for this thread's bands, which are numbered down each
  /// column in turn.
  template <std::invocable<index_t, bool, interval> F>
  __device__ __forceinline__ void for_own(const F& f) const {
    const index_t count = columns.count.get();
    for (index_t own = (index_t{blockIdx.x} * block_threads) + threadIdx.x; own < count * bands;
         own += index_t{gridDim.x} * block_threads) {
      const index_t band = own < count ? 0 : own / count;
      const index_t column = own - (band * count);
      const index_t begin = columns.offset(column) + (band * band_rows);
      f((column * bands) + band, band == 0, columns.span(column).clip({begin, begin + band_rows}));
    }
  }
};

/// Adds the terms of `span` to `sum` in order, and calls `use(position)` after each.
template <class Items, class Op, class T, std::invocable<index_t> Use>
__device__ __forceinline__ void scan_serially(const Items& items, const Op& op, interval span,
                                              running_total<T>& sum, const Use& use) {
  using term = decltype(Items::value_type::value);
  constexpr int loads =
      items_in<term>(segmented_tuning::batch_bytes, segmented_tuning::most_warp_loads);
#pragma unroll 1
  for (; span.size() >= loads; span.begin += loads) {
    slot<term> terms[loads];
#pragma unroll
    for (int i = 0; i < loads; ++i) terms[i].fill(items(span.begin + i).value.value);
#pragma unroll
    for (int i = 0; i < loads; ++i) {
      sum.add(op, detail::convert<T>(terms[i].value));
      use(span.begin + i);
    }
  }
#pragma unroll 1
  for (; span.size() > 0; ++span.begin) {
    sum.add(op, detail::convert<T>(items(span.begin).value.value));
    use(span.begin);
  }
}

template <class Items, class Op, class T>
__global__ void __launch_bounds__(block_threads, band_blocks<T>)
    band_totals_kernel(Items items, column_bands work, Op op, flagged<T>* totals, index_t* used) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *used = work.columns.count.get() * work.bands;
  work.for_own([&](index_t number, bool is_first, interval span) {
    running_total<T> sum;
#pragma unroll 1
    while (span.size() > 0) {
      const auto in = stretch_from(items, span.begin);
      const index_t end = min_index(span.end, in.end);
      gpu::scan_serially(in.access, op, {span.begin, end}, sum, [](index_t /*position*/) {});
      span.begin = end;
    }
    ::new (static_cast<void*>(totals + number)) flagged<T>{sum.total.value, is_first};
  });
}

template <class Items, class Op, class T, writer Writer>
__global__ void __launch_bounds__(block_threads, band_blocks<T>)
    scan_bands_kernel(Items items, column_bands work, Op op, const flagged<T>* carries,
                      Writer given) {
  const auto to = unchecked(given);
  work.for_own([&](index_t number, bool is_first, interval span) {
    running_total<T> sum;
    if (!is_first) sum.add(op, carries[number - 1].value);
    span.end = span.clamp(to.room);
#pragma unroll 1
    while (span.size() > 0) {
      const auto in = stretch_from(items, span.begin);
      const auto out = stretch_from(to.out, span.begin);
      const index_t end = min_index(span.end, min_index(in.end, out.end));
      gpu::scan_serially(in.access, op, {span.begin, end}, sum, [&](index_t position) {
        out.access.put(position, detail::convert<typename Writer::value_type>(sum.total.value));
      });
      span.begin = end;
    }
  });
}

}  // namespace gpu

template <gpu_execution Exec, dense_flow Flow, class Op, writer Writer>
void scan_columns(Exec& exec, const Flow& in, const equal_groups& columns, const Op& op,
                  const Writer& out) {
  using items = typename Flow::items_type;
  using total = carry_t<Op, typename Writer::value_type>;
  using tuning = gpu::segmented_tuning;
  const index_t count = columns.count.bound;
  if (count < tuning::fewest_scanned_columns || columns.size == 0)
    return segmented_scan(exec, in, op, out);

  constexpr auto kernel = gpu::scan_bands_kernel<items, Op, total, Writer>;
  const index_t wave = gpu::grid_for<kernel>(exec, unbounded, 1) * gpu::block_threads;
  index_t bands = min_index(wave / count, columns.size / tuning::least_band_rows);
  if (bands < tuning::fewest_bands) bands = 1;
  const index_t band_rows = cuda::ceil_div(columns.size, bands);
  const gpu::column_bands work{columns, cuda::ceil_div(columns.size, band_rows), band_rows};
  const index_t blocks = gpu::grid_for<kernel>(
      exec, cuda::ceil_div(count * work.bands, gpu::block_threads), tuning::row_waves);

  flagged<total>* carries = nullptr;
  if (work.bands > 1) {
    exec.note_call("kernel that totals bands of columns");
    carries = zeroed_if_padded<flagged<total>>(exec, count * work.bands);
    auto* used = exec.template temporary<index_t>(1);
    gpu::launch(exec, gpu::band_totals_kernel<items, Op, total>, blocks, gpu::block_threads,
                in.items, work, op, carries, used);
    gpu::scan(exec, fused<pointer_reader<flagged<total>>>{{carries}, {}},
              {count * work.bands, used}, scan_op<flagged<total>, segmented_op<Op>>{{op}},
              temporary_writer<flagged<total>>{carries});
  }
  exec.note_call("kernel that scans each column");
  gpu::launch(exec, kernel, blocks, gpu::block_threads, in.items, work, op, carries, out);
}

}  // namespace sluice::detail::inline SLUICE_ABI
