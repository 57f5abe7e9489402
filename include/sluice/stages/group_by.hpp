#pragma once

#include <sluice/algorithms/keys/reduce_by_hash.hpp>
#include <sluice/algorithms/reduce/aggregates.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Gives (key, results...), with the origin of the key. `Results` reads tuples.
template <reader Keys, reader Results, class Tuple = read_t<Results>>
struct group_row_reader;

template <reader Keys, reader Results, class... Ts>
struct group_row_reader<Keys, Results, cuda::std::tuple<Ts...>> {
  using row = cuda::std::tuple<read_t<Keys>, Ts...>;

  Keys keys;
  Results results;

  SLUICE_FN item<row> operator()(index_t group) const {
    return read(group, std::index_sequence_for<Ts...>{});
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  template <std::size_t... Is>
  [[nodiscard]] SLUICE_FN item<row> read(index_t group,
                                         std::index_sequence<Is...> /*results*/) const {
    const auto key = keys(group);
    const auto all = results(group).value;
    return {row(key.value, cuda::std::get<Is>(all)...), key.origin, group};
  }
};

template <class KeyFn, class... Aggregates>
struct group_by_stage : materializing_stage {
  static constexpr const char* name = "group_by";
  static constexpr part_traits traits = joint_reduction<Aggregates...>::traits;

  KeyFn key_fn;
  joint_reduction<Aggregates...> aggregates;

  template <any_execution Exec, any_flow Flow, any_demand Later>
  auto apply(Exec& exec, const Flow& in, const Later& later) const {
    return rows(exec, in, [&](const auto& key, const auto& fold) {
      return detail::reduce_by_hash(exec, in, key, fold, later.most_items, name);
    });
  }

  /// `reduce(key step, reducer)` gives the `keyed_results`.
  template <any_execution Exec, any_flow Flow, class Reduce>
  auto rows(Exec& exec, const Flow& in, const Reduce& reduce) const {
    auto key = detail::key_of<Exec::memory, typename Flow::value_type>(key_fn);
    const auto bound = detail::bind_reduction<true>(exec, in, aggregates);
    static_assert(!lacks_fallback<decltype(bound.fold)>,
                  "sluice: a group whose items are all filtered out would have no result; give "
                  "this reduction a fallback, as in where(pred) | min(0.f).");
    if constexpr (check_hash_key<step_result_t<decltype(key), typename Flow::value_type>>() &&
                  !lacks_fallback<decltype(bound.fold)>) {
      const auto groups = reduce(key, detail::adapt_reducers(bound.fold, for_long_chains{}));
      const auto keys = groups.firsts.map(key);
      using read = group_row_reader<decltype(keys.items), decltype(groups.results)>;
      return keys.template with_reader<false>(read{keys.items, groups.results}, keys.length,
                                              detail::join_bounds(keys.bounds, bound.bounds));
    } else {
      return in;
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Gives (key, result of each aggregate) for each distinct `key_fn(item)`, in order of first
/// appearance. An aggregate is any per-item stages and filters, and then a reduction.
template <detail::function_object KeyFn, class... Aggregates>
  requires(detail::is_closure<Aggregates> && ...)
[[nodiscard]] auto group_by(KeyFn key_fn, const Aggregates&... aggregates) {
  constexpr bool are_aggregates =
      sizeof...(Aggregates) != 0 && (detail::is_aggregate<Aggregates> && ...);
  static_assert(are_aggregates,
                "sluice: after its key function, group_by takes one or more reductions without "
                ".into, other than nth_smallest and quantile, each after any per-item stages, as "
                "in group_by(_1, transform(_2) | sum()).");
  static_assert((detail::closure_traits<Aggregates>.placements + ... + 0) == 0,
                "sluice: on(...) places a whole pipeline; move it out of group_by(...).");
  if constexpr (are_aggregates) {
    return detail::make_closure(
        detail::group_by_stage<KeyFn, Aggregates...>{{}, std::move(key_fn), {{aggregates...}}});
  } else {
    return detail::make_closure(detail::refused_stage{});
  }
}

}  // namespace sluice::inline SLUICE_ABI
