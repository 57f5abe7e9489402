#pragma once

#include <cstring>
#include <sluice/algorithms/lookup_table.hpp>
#include <sluice/backend/select.hpp>
#include <sluice/base/convert.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// `T{}`, or zero bytes for a type that has no such value.
SLUICE_DETAIL_MAY_CALL_HOST
template <class T>
SLUICE_FN T blank_value() {
  if constexpr (std::default_initializable<T>) {
    return T{};
  } else {
    static_assert(plain_data<T>,
                  "sluice: a bad index gives T{}, which this table's items lack; give them a "
                  "default constructor.");
    slot<T> zeros;
    memset(static_cast<void*>(&zeros), 0, sizeof(zeros));
    return zeros.value;
  }
}

template <class Gather, class Test>
struct gathered_test : step {
  Gather gather;
  Test test;
  bitmask passes;  // of the whole table, if that paid

  template <std::integral I>
  SLUICE_FN bool operator()(I given) const {
    const index_t index = detail::to_index(given);
    return passes.words != nullptr && gather.table.contains(index) ? passes[index]
                                                                   : test(gather(given));
  }
};

template <class Table>
struct gather_step : step {
  using value = typename Table::value_type;
  Table table;
  error_reporter outside;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <std::integral I>
  SLUICE_FN value operator()(I given) const {
    const index_t index = detail::to_index(given);
    if (table.contains(index)) return table[index];
    outside.report(index, table.size());
    return detail::blank_value<value>();
  }

  /// For `filter_pure`. Testing a large table in order, and gathering one bit an item, turns random
  /// reads of memory into random reads of the cache.
  template <any_execution Exec, class Test>
    requires std::is_arithmetic_v<value> &&
             std::same_as<decltype(table.items), fused<pointer_reader<value>>>
  gathered_test<gather_step, Test> test_ahead(Exec& exec, const Test& test, index_t lookups) const {
    const auto entries = detail::source_flow<false>(table.items.read, table.length);
    return {{}, *this, test, flag_table(exec, entries.filter(test), lookups)};
  }
};

template <class Table>
struct gather_or_step : step {
  Table table;
  typename Table::value_type fallback;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <std::integral I>
  SLUICE_FN typename Table::value_type operator()(I given) const {
    const index_t index = detail::to_index(given);
    if (table.contains(index)) return table[index];
    return fallback;
  }
};

/// In place of a fallback.
struct fault_outside {};

template <source Table, class Fallback = fault_outside>
struct gather_stage : elementwise_stage {
  static constexpr const char* name = "gather";
  static constexpr part_traits traits = table_traits<Table>;

  Table table;
  Fallback fallback;

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    if constexpr (std::integral<typename Flow::value_type>) {
      auto opened = detail::open_table(exec, table);
      using lookup = lookup_table<decltype(opened)>;
      if constexpr (std::is_same_v<Fallback, fault_outside>) {
        const error_info outside{error_kind::index, name,
                                 "the index {} is outside a table of {} items"};
        return in.map(gather_step<lookup>{{}, lookup(opened), exec.reporter(outside)},
                      opened.bounds);
      } else {
        const auto instead = detail::convert<typename lookup::value_type>(fallback);
        return in.map(gather_or_step<lookup>{{}, lookup(opened), instead}, opened.bounds);
      }
    } else {
      static_assert(never<Flow>,
                    "sluice: gather takes its items as indices, and these are not integers; pipe "
                    "the indices in, as in indices | gather(table).");
      return in;
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Replaces each item by `table[item]`. An index outside the table gives `T{}`, and is an
/// `index_error`.
template <class Table>
[[nodiscard]] auto gather(Table&& table) {
  auto inner = detail::as_inner_source(std::forward<Table>(table));
  return detail::make_closure(detail::gather_stage<decltype(inner)>{{}, std::move(inner), {}});
}

/// The same, but an index outside the table gives `fallback`, as the table's type, and no error.
template <detail::forwarded_source Table, std::copy_constructible Fallback>
  requires(detail::plain_data<Fallback> || !detail::meant_as_source<Fallback>)
[[nodiscard]] auto gather(Table&& table, Fallback fallback) {
  return detail::make_closure(detail::gather_stage<detail::source_t<Table>, Fallback>{
      {}, detail::as_inner_source(std::forward<Table>(table)), std::move(fallback)});
}

template <detail::const_source Table, std::copy_constructible Fallback>
[[nodiscard]] auto gather(const Table& table, Fallback fallback) {
  return detail::make_closure(detail::gather_stage<detail::source_t<const Table&>, Fallback>{
      {}, detail::as_inner_source(table), std::move(fallback)});
}

}  // namespace sluice::inline SLUICE_ABI
