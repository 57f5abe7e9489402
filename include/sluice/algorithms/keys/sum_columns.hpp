// Aggregates that are all counts and sums, as the columns that `sum_by_key` takes.
#pragma once

#include <sluice/algorithms/keys/reduce_groups.hpp>
#include <sluice/backend/keys.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// The narrowest `sum_term` that holds what a reducer lifts from a `Value`. Only its type is used.
template <class Value, sum_reducer Reducer>
auto term_of(const Reducer& /*fold*/) {
  using total = typename Reducer::state;
  if constexpr (requires { Reducer::counts_items; }) {
    return unit_term{};
  } else if constexpr (std::floating_point<total>) {
    constexpr bool is_float = std::is_same_v<Value, float> || requires { Reducer::lifts_floats; };
    return std::conditional_t<is_float, float, double>{};
  } else if constexpr (sizeof(total) <= 4 || (std::integral<Value> && sizeof(Value) <= 4)) {
    return std::conditional_t<std::is_unsigned_v<Value>, std::uint32_t, std::int32_t>{};
  } else {
    return std::uint64_t{};
  }
}

template <class Branch>
using term_t = decltype(detail::term_of<typename Branch::value_type>(
    std::declval<const typename Branch::reducer_type&>()));

/// A predicate must see an item only once, and `sum_by_key` may read it again.
template <class Branch, class Total = typename Branch::reducer_type::state>
concept summed_branch =
    sum_reducer<typename Branch::reducer_type> && !Branch::filters &&
    ((std::integral<Total> && !std::is_same_v<Total, bool> && sizeof(Total) <= 8) ||
     std::is_same_v<Total, double>);

/// The number of sums that a reducer is, or more than any back end takes.
template <reducer Reducer>
inline constexpr std::size_t sums_in = SIZE_MAX;
template <bool UsesOrigins, class Indices, class... Branches>
inline constexpr std::size_t sums_in<indexed_branches<UsesOrigins, Indices, Branches...>> =
    (summed_branch<Branches> && ...) ? sizeof...(Branches) : SIZE_MAX;

/// From an item to its `key_record`. `Key` gives the packed key.
template <reader Items, class Key, reducer Reducer>
struct record_reader;

template <reader Items, class Key, bool UsesOrigins, std::size_t... Is, class... Branches>
struct record_reader<Items, Key,
                     indexed_branches<UsesOrigins, std::index_sequence<Is...>, Branches...>> {
  using record = key_record<step_result_t<Key, read_t<Items>>, term_t<Branches>...>;

  Items items;
  Key key;
  indexed_branches<UsesOrigins, std::index_sequence<Is...>, Branches...> fold;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<record> operator()(index_t position) const {
    const auto in = items(position);
    const auto lifted = detail::lift_item(fold, in);
    return {record(key(in.value), narrow<term_t<Branches>>(cuda::std::get<Is>(lifted))...),
            position, position};
  }

  template <sum_term Term, class Total>
  SLUICE_FN static Term narrow([[maybe_unused]] Total lifted) {
    if constexpr (std::is_same_v<Term, unit_term>) {
      return {};
    } else {
      return static_cast<Term>(lifted);
    }
  }
};

/// From a group's `wide_totals` to its results.
template <reducer Reducer>
struct totals_reader {
  using state = typename Reducer::state;
  static constexpr std::size_t sums = sums_in<Reducer>;

  const wide_totals<sums>* totals;
  Reducer fold;

  SLUICE_FN item<typename Reducer::result> operator()(index_t group) const {
    return {fold.finish(state_of(totals[group], std::make_index_sequence<sums>{})), group, group};
  }

  template <std::size_t... Is>
  SLUICE_FN static state state_of(const wide_totals<sums>& bits,
                                  std::index_sequence<Is...> /*sums*/) {
    return state(detail::from_bits<cuda::std::tuple_element_t<Is, state>>(bits[Is])...);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
