// Three passes: find where each row's items begin and end, write the counts, place the values.
#pragma once

#include <array>
#include <sluice/algorithms/common_steps.hpp>
#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/indexed_store.hpp>
#include <sluice/algorithms/store.hpp>
#include <sluice/algorithms/window.hpp>
#include <sluice/backend/for_each.hpp>
#include <sluice/base/atomics.hpp>
#include <sluice/flow/matrix_layout.hpp>
#include <sluice/terminals/to.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// The positions of each row's items. All start as 0, which is right for an empty row.
struct row_bounds {
  index_t rows;
  index_t* begins;
  index_t* ends;
  index_t* longest;  // of the rows that overflow

  static row_bounds allocate(execution& exec, index_t rows) {
    const index_t words = checked_sum("into_rows", checked_product("into_rows", rows, 2), 1);
    auto* all = exec.temporary<index_t>(words);
    exec.zero_bytes(all, static_cast<std::size_t>(words) * sizeof(index_t));
    if (exec.planning()) return {rows, all, all, all};
    return {rows, all, all + rows, all + (2 * rows)};
  }

  [[nodiscard]] SLUICE_FN bool has(index_t row) const { return row >= 0 && row < rows; }
};

struct find_row_bounds {
  row_bounds bounds;
  extent length;
  error_reporter outside;
  error_reporter out_of_order;

  // Atomic stores, because rows that are out of order begin and end more than once.
  SLUICE_FN void operator()(const item<cuda::std::tuple<index_t, index_t>>& in) const {
    const index_t from = in.position == 0 ? -1 : cuda::std::get<0>(in.value);
    const index_t to = cuda::std::get<1>(in.value);
    if (from != to && bounds.has(from)) detail::store_whole(bounds.ends + from, in.position);
    if (!bounds.has(to)) {
      outside.report(to, bounds.rows);
      return;
    }
    if (to < from && bounds.has(from)) out_of_order.report(to, from);
    if (from != to) detail::store_whole(bounds.begins + to, in.position);
    if (in.position + 1 == length.get()) detail::store_whole(bounds.ends + to, in.position + 1);
  }
};

template <writer Writer>
struct write_row_counts {
  row_bounds bounds;
  index_t cols;
  sink<Writer> counts;

  SLUICE_FN void operator()(const item<index_t>& row) const {
    const index_t items = max_index(bounds.ends[row.value] - bounds.begins[row.value], 0);
    counts.put(row.value, min_index(items, cols));
    if (items > cols) shared_word<index_t>(*bounds.longest).fetch_max(items, relaxed);
  }
  SLUICE_FN void finish(index_t rows) const { counts.limits.finish(rows); }
};

template <writer Writer>
struct place_in_rows {
  row_bounds bounds;
  index_t cols;
  Writer out;
  error_reporter too_long;

  template <class T>
  SLUICE_FN void operator()(const item<T>& in) const {
    const auto row = static_cast<index_t>(cuda::std::get<0>(in.value));
    if (!bounds.has(row)) return;
    const index_t col = in.position - bounds.begins[row];
    if (col >= 0 && col < cols && in.position < bounds.ends[row]) {
      out.put((row * cols) + col, cuda::std::get<1>(in.value));
    }
  }
  SLUICE_FN void finish(index_t /*items*/) const {
    if (*bounds.longest != 0) too_long.report(*bounds.longest, cols);
  }
};

template <source Matrix, source Counts>
struct into_rows_terminal : terminal_tag {
  static constexpr const char* name = "into_rows";
  static constexpr bool takes_key_and_value = true;
  static constexpr part_traits traits = not_in_place(traits_of<Matrix, Counts>);
  static constexpr bool synchronizes = false;

  Matrix lists;
  Counts counts;

  template <any_execution Exec, any_pipeline Pipeline>
  void launch(Exec& exec, const Pipeline& items) const {
    if constexpr (destination<Matrix> && laid_out_source<Matrix> && destination<Counts>) {
      const auto to = lists.open_sink(exec, name);
      const auto sizes = counts.open_sink(exec, name);
      const auto in = items.template open_for<into_rows_terminal>(exec);
      if constexpr (is_placed_value<typename decltype(in)::value_type>) {
        auto checked =
            detail::checked_placed_values<typename decltype(to)::value_type>(exec, name, in);
        checked.unordered = false;  // compacting must leave the rows in order
        fill(exec, detail::compact(exec, checked, name), to.out, sizes);
      } else {
        static_assert(never<Pipeline>,
                      "sluice: into_rows takes (row, value) items with an integer row; make them "
                      "with zip(rows, values) or with_indices().");
      }
    }
  }

 private:
  template <any_execution Exec, dense_flow Flow, writer Writer, writer CountWriter>
  void fill(Exec& exec, const Flow& in, const Writer& out, const sink<CountWriter>& sizes) const {
    const auto [rows, cols] = lists.layout.shape();
    if (sizes.limits.capacity < rows) {
      raise({error_kind::size, name, "{} rows do not fit in {} counts"}, rows,
            sizes.limits.capacity);
    }
    const auto each_row =
        detail::source_flow<true>(position_reader{}, extent{rows}, std::array{rows}, {cols});
    check_narrowing<typename CountWriter::value_type>(name, each_row.bounds);
    detail::check_length_fits(name, each_row, sizes);

    const error_info outside{error_kind::index, name, "the row {} is outside a matrix of {} rows"};
    const error_info out_of_order{error_kind::index, name,
                                  "an item of row {} follows one of row {}; sort them by row"};
    const error_info too_long{error_kind::capacity, name, "{} items do not fit in a row of {}"};
    const auto bounds = row_bounds::allocate(exec, rows);

    for_each_item(
        exec, detail::with_previous(detail::cast_items<index_t>(in.map(element_step<0>{}))),
        find_row_bounds{bounds, in.length, exec.reporter(outside), exec.reporter(out_of_order)});
    for_each_item(exec, each_row, write_row_counts<CountWriter>{bounds, cols, sizes});
    for_each_item(exec, in, place_in_rows<Writer>{bounds, cols, out, exec.reporter(too_long)});
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Makes (row, value) items, in row order, into one list a row of the matrix `m`, with no wait.
/// Writes the length of every list to `counts`, and leaves the unused slots alone.
template <class Matrix, class Counts>
[[nodiscard]] auto into_rows(Matrix&& m, Counts&& counts) {
  auto lists = detail::as_destination(std::forward<Matrix>(m));
  static_assert(detail::laid_out_source<decltype(lists)>,
                "sluice: into_rows needs to know the rows; give matrix(range, rows, cols).");
  auto sizes = detail::as_destination(std::forward<Counts>(counts));
  return detail::make_closure(detail::into_rows_terminal<decltype(lists), decltype(sizes)>{
      {}, std::move(lists), std::move(sizes)});
}

}  // namespace sluice::inline SLUICE_ABI
