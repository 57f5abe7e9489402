// What the stages that look things up in another range share.
#pragma once

#include <sluice/pipeline/adapt.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// The traits of a per-item stage that holds `Table`.
template <source Table>
inline constexpr part_traits table_traits{Table::traits.memory, Table::traits.owns};

/// Opens a source that a stage looks things up in.
template <any_execution Exec, source Source>
auto open_table(Exec& exec, const Source& table) {
  return detail::open_dense(exec, table, {source_use::table});
}

/// The part of an opened table that a step needs.
template <dense_flow Flow>
struct lookup_table {
  using value_type = typename Flow::value_type;

  typename Flow::items_type items;
  extent length;

  explicit lookup_table(const Flow& opened) : items(opened.items), length(opened.length) {}

  [[nodiscard]] SLUICE_FN index_t size() const { return Flow::sized ? length.bound : length.get(); }

  [[nodiscard]] SLUICE_FN bool contains(index_t i) const {
    return static_cast<std::uint64_t>(i) < static_cast<std::uint64_t>(size());
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN value_type operator[](index_t i) const { return items(i).value; }
};

}  // namespace sluice::detail::inline SLUICE_ABI

/// Defines `name(table, f = Default{})` as the stage `make(table, f)`, in the two overloads that
/// `readable_as_const` explains. `Named` and `Other` are the concepts of their tables.
#define SLUICE_DETAIL_TABLE_STAGE(name, Named, Other, Default, ...) \
  template <Named Table, detail::function_object F = Default>       \
  [[nodiscard]] auto name(const Table& table, F f = {}) {           \
    return __VA_ARGS__(table, std::move(f));                        \
  }                                                                 \
  template <Other Table, detail::function_object F = Default>       \
  [[nodiscard]] auto name(Table&& table, F f = {}) {                \
    return __VA_ARGS__(std::forward<Table>(table), std::move(f));   \
  }
