// Where the elements of a matrix lie in its storage.
#pragma once

#include <array>
#include <sluice/flow/flow.hpp>
#include <sluice/flow/sink.hpp>
#include <sluice/flow/stretch.hpp>
#include <sluice/functional/coordinates.hpp>
#include <sluice/runtime/region.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// What the type of a matrix says of its layout. A packed one is read like a vector, and all but
/// a strided one can work in place.
enum class packing : std::uint8_t { packed, pitched, strided };

/// Strides are in elements, and not negative.
struct matrix_layout {
  index_t rows;
  index_t cols;
  index_t row_stride;
  index_t col_stride;

  [[nodiscard]] index_t size() const { return rows * cols; }
  [[nodiscard]] std::array<index_t, 2> shape() const { return {rows, cols}; }
  [[nodiscard]] matrix_layout transposed() const { return {cols, rows, col_stride, row_stride}; }

  /// The storage that it needs. The last row needs no padding.
  [[nodiscard]] index_t span() const {
    if (rows == 0 || cols == 0) return 0;
    const index_t last = checked_sum("matrix", checked_product("matrix", rows - 1, row_stride),
                                     checked_product("matrix", cols - 1, col_stride));
    return checked_sum("matrix", last, 1);
  }

  /// Exact where a region can be; else it takes in some of the gaps.
  template <class T>
  [[nodiscard]] region bytes_at(const T* data) const {
    if (size() == 0) return region_of(data, 0);
    if (cols == 1) return region_of(data, rows, 1, max_index(row_stride, 1));
    if (rows == 1 || row_stride < col_stride) return transposed().bytes_at(data);
    const index_t width = ((cols - 1) * col_stride) + 1;
    if (width > row_stride) return region_of(data, span());
    if (row_stride == cols * col_stride) return region_of(data, size(), 1, col_stride);
    return region_of(data, rows, width, row_stride);
  }
};

constexpr error_info matrix_too_large() {
  return {error_kind::size, "matrix", "it needs {} items, but its storage has {}"};
}

inline void require_storage(const matrix_layout& layout, index_t items) {
  if (layout.span() > items) raise(matrix_too_large(), layout.span(), items);
}

/// The shape of a flow of two dimensions. Throws if its stages have changed its length.
template <dense_flow Flow>
matrix_layout layout_of(const Flow& in, const char* op) {
  const index_t cols = in.origins.shape.back();
  const matrix_layout layout{in.origins.shape.front(), cols, cols, 1};
  if (layout.size() != in.length.bound) {
    raise({error_kind::size, op, "the shape has {} items, but the pipeline gives {}"},
          layout.size(), in.length.bound);
  }
  return layout;
}

/// From a row-major position to a position in the storage.
template <packing Packing>
struct storage_offset {
  fixed_divisor cols;
  index_t row_stride;
  index_t col_stride;

  explicit storage_offset(const matrix_layout& layout)
      : cols(layout.cols), row_stride(layout.row_stride), col_stride(layout.col_stride) {}

  SLUICE_FN index_t operator()(index_t position) const {
    const index_t row = cols.quotient(position);
    return at(row, position - (row * cols.value()));
  }

  [[nodiscard]] SLUICE_FN index_t at(index_t row, index_t col) const {
    return (row * row_stride) + (Packing == packing::strided ? col * col_stride : col);
  }
};

template <>
struct storage_offset<packing::packed> {
  explicit storage_offset(const matrix_layout& /*layout*/) {}

  SLUICE_FN index_t operator()(index_t position) const { return position; }
};

template <reader Storage, packing Packing>
struct matrix_reader {
  static constexpr bool numbers_afresh = true;
  Storage storage;
  storage_offset<Packing> offset;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<read_t<Storage>> operator()(index_t position) const {
    return {storage(offset(position)).value, position, position};
  }
};

template <writer Storage, std::invocable<index_t> Offset>
struct matrix_writer {
  using value_type = typename Storage::value_type;

  Storage storage;
  Offset offset;

  template <class Value>
  SLUICE_FN void put(index_t position, const Value& value) const {
    storage.put(offset(position), value);
  }
};

template <writer Storage, packing Packing>
SLUICE_FN stretch<matrix_writer<Storage, even_offsets>> stretch_from(
    const matrix_writer<Storage, storage_offset<Packing>>& out, index_t position) {
  const fixed_divisor& cols = out.offset.cols;
  return {{out.storage, {position, out.offset(position), out.offset.at(0, 1)}},
          (cols.quotient(position) + 1) * cols.value()};
}

/// A reader or writer of a matrix whose columns may be nearer in memory than its rows.
template <class Access>
concept strided_access = std::is_same_v<decltype(Access::offset), storage_offset<packing::strided>>;

template <packing Packing, reader Storage>
auto matrix_flow(const Storage& storage, const matrix_layout& layout,
                 const index_bounds<read_t<Storage>>& bounds = {}) {
  const extent length{layout.size()};
  if constexpr (Packing == packing::packed && is_pointer_reader<Storage>) {
    return detail::source_flow<true>(storage, length, layout.shape(), bounds);
  } else {
    const matrix_reader<Storage, Packing> read{storage, storage_offset<Packing>(layout)};
    return detail::source_flow<true>(read, length, layout.shape(), bounds);
  }
}

template <packing Packing, writer Storage>
auto matrix_sink(const Storage& storage, const matrix_layout& layout,
                 const error_reporter& too_many) {
  const sink_limits limits = room_for(layout.size(), too_many);
  if constexpr (Packing == packing::packed) {
    return detail::make_sink(storage, limits);
  } else {
    return detail::make_sink(
        matrix_writer<Storage, storage_offset<Packing>>{storage, storage_offset<Packing>(layout)},
        limits);
  }
}

/// What `matrix` gives: a source that knows its shape before it is opened.
template <class S>
concept laid_out_source = std::is_same_v<decltype(S::layout), matrix_layout>;

}  // namespace sluice::detail::inline SLUICE_ABI
