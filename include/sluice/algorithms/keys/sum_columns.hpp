// Aggregates that are all counts, sums and means, as the columns that `sum_by_key` takes.
#pragma once

#include <sluice/algorithms/keys/reduce_groups.hpp>
#include <sluice/algorithms/reduce/moments.hpp>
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

template <class R>
concept mean_reducer = reducer<R> && R::is_mean;

template <class Value, mean_reducer Reducer>
auto term_of(const Reducer& /*fold*/) {
  using whole = std::conditional_t<std::is_unsigned_v<Value>, std::uint32_t, std::int32_t>;
  return std::conditional_t<floating<Value>, float, whole>{};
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

/// A mean of items so narrow that their sum cannot overflow. All share one count, the last sum.
template <class Branch>
concept averaged_branch =
    mean_reducer<typename Branch::reducer_type> && !Branch::filters &&
    number<typename Branch::value_type> && sizeof(typename Branch::value_type) <= 4;

template <class... Branches>
inline constexpr bool needs_count = (averaged_branch<Branches> || ...);

/// The number of sums that a reducer is, or more than any back end takes.
template <reducer Reducer>
inline constexpr std::size_t sums_in = SIZE_MAX;
template <bool UsesOrigins, class Indices, class... Branches>
inline constexpr std::size_t sums_in<indexed_branches<UsesOrigins, Indices, Branches...>> =
    ((summed_branch<Branches> || averaged_branch<Branches>) && ...)
        ? sizeof...(Branches) + (needs_count<Branches...> ? 1 : 0)
        : SIZE_MAX;

/// From an item to its `key_record`. `Key` gives the packed key.
template <reader Items, class Key, reducer Reducer>
struct record_reader;

template <reader Items, class Key, bool UsesOrigins, std::size_t... Is, class... Branches>
struct record_reader<Items, Key,
                     indexed_branches<UsesOrigins, std::index_sequence<Is...>, Branches...>> {
  template <sum_term... Count>
  using record_with = key_record<step_result_t<Key, read_t<Items>>, term_t<Branches>..., Count...>;
  using record =
      std::conditional_t<needs_count<Branches...>, record_with<unit_term>, record_with<>>;

  Items items;
  Key key;
  indexed_branches<UsesOrigins, std::index_sequence<Is...>, Branches...> fold;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<record> operator()(index_t position) const {
    const auto in = items(position);
    const auto lifted = detail::lift_item(fold, in);
    if constexpr (needs_count<Branches...>) {
      return {record(key(in.value), narrow<Branches>(cuda::std::get<Is>(lifted))..., {}), position,
              position};
    } else {
      return {record(key(in.value), narrow<Branches>(cuda::std::get<Is>(lifted))...), position,
              position};
    }
  }

  [[nodiscard]] SLUICE_FN const Items& wrapped() const { return items; }

  template <class Branch>
  SLUICE_FN static term_t<Branch> narrow(
      [[maybe_unused]] const typename Branch::reducer_type::state& lifted) {
    if constexpr (std::is_same_v<term_t<Branch>, unit_term>) {
      return {};
    } else if constexpr (averaged_branch<Branch>) {
      return static_cast<term_t<Branch>>(lifted.origin);
    } else {
      return static_cast<term_t<Branch>>(lifted);
    }
  }
};

/// From a group's `wide_totals` to its results.
template <reducer Reducer>
struct totals_reader;

template <bool UsesOrigins, std::size_t... Is, class... Branches>
struct totals_reader<indexed_branches<UsesOrigins, std::index_sequence<Is...>, Branches...>> {
  using all = indexed_branches<UsesOrigins, std::index_sequence<Is...>, Branches...>;

  const wide_totals<sums_in<all>>* totals;
  all fold;

  SLUICE_FN item<typename all::result> operator()(index_t group) const {
    const auto& bits = totals[group];
    return {fold.finish(typename all::state(state_of<Branches>(bits[Is], bits.back())...)), group,
            group};
  }

  template <class Branch, class State = typename Branch::reducer_type::state>
  SLUICE_FN static State state_of(std::uint64_t bits, [[maybe_unused]] std::uint64_t count) {
    if constexpr (averaged_branch<Branch>) {
      using term = term_t<Branch>;
      using whole = std::conditional_t<std::is_signed_v<term>, std::int64_t, std::uint64_t>;
      const auto total = detail::from_bits<std::conditional_t<floating<term>, double, whole>>(bits);
      const auto items = static_cast<double>(count);
      return {items, static_cast<double>(total) / items};
    } else {
      return detail::from_bits<State>(bits);
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
