// What lower_bound, upper_bound and equal_range share.
#pragma once

#include <sluice/algorithms/lookup_table.hpp>
#include <sluice/functional/order_traits.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

enum class bound_kind : std::uint8_t { lower, upper, both };

template <bound_kind Kind, class Table, class Before>
struct search_step : step {
  Table table;
  Before before;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN auto operator()(const T& value) const {
    if constexpr (Kind == bound_kind::both) {
      return cuda::std::tuple<index_t, index_t>(bound<false>(value), bound<true>(value));
    } else {
      return bound<Kind == bound_kind::upper>(value);
    }
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  template <bool PassesTies, class T>
  [[nodiscard]] SLUICE_FN index_t bound(const T& value) const {
    const index_t size = table.size();
    if (size > UINT32_MAX) return bound_among<PassesTies>(size, value);
    return bound_among<PassesTies>(static_cast<std::uint32_t>(size), value);
  }

  // The number of rounds depends on the size alone, so a warp stays together.
  SLUICE_DETAIL_MAY_CALL_HOST
  template <bool PassesTies, std::integral Index, class T>
  [[nodiscard]] SLUICE_FN Index bound_among(Index size, const T& value) const {
    Index low = 0;
    for (Index left = size; left > 0; left >>= 1) {
      const Index half = left >> 1;
      if constexpr (PassesTies) {
        if (!before(value, table[low + half])) low += left - half;
      } else {
        if (before(table[low + half], value)) low += left - half;
      }
    }
    return low;
  }
};

template <bound_kind Kind, source Table, class Cmp>
struct search_stage : elementwise_stage {
  static constexpr const char* name =
      Kind == bound_kind::both ? "equal_range"
                               : (Kind == bound_kind::lower ? "lower_bound" : "upper_bound");
  static constexpr part_traits traits = table_traits<Table>;

  Table table;
  Cmp cmp;

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    const auto opened = detail::open_table(exec, table);
    using lookup = lookup_table<std::remove_const_t<decltype(opened)>>;
    auto places = in.map(
        search_step<Kind, lookup, comparator<Exec::memory, Cmp>>{{}, lookup(opened), {{cmp}}});
    places.bounds.fill(opened.length.bound);
    return places;
  }
};

template <bound_kind Kind, class Table, class Cmp>
auto make_search(Table&& table, Cmp cmp) {
  return detail::make_closure(search_stage<Kind, source_t<Table>, Cmp>{
      {}, detail::as_inner_source(std::forward<Table>(table)), std::move(cmp)});
}

}  // namespace sluice::detail::inline SLUICE_ABI
