#pragma once

#include <sluice/algorithms/keys/key_groups.hpp>
#include <sluice/algorithms/keys/reduce_groups.hpp>
#include <sluice/algorithms/reduce/reduction.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class Part>
inline constexpr bool is_reduction_terminal = false;
template <class Reduction>
inline constexpr bool is_reduction_terminal<reduction_terminal<Reduction>> = true;

/// Per-item stages and filters, and then a reduction.
template <class Closure>
inline constexpr bool is_aggregate = false;
template <class... Parts>
inline constexpr bool is_aggregate<closure<Parts...>> =
    is_reduction_terminal<typename closure<Parts...>::last_part> &&
    ((per_item<Parts> || terminal<Parts>) && ...);

template <class Closure>
inline constexpr part_traits closure_traits{};
template <class... Parts>
inline constexpr part_traits closure_traits<closure<Parts...>> = traits_of<Parts...>;

/// For a result that is optional only because a reduction may have no items.
struct present_step : step {
  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN T operator()(const cuda::std::optional<T>& result) const {
    return *result;
  }
};

/// The flow of one aggregate's results. `reduce` is a `group_reduction`.
template <any_execution Exec, any_flow Flow, class Reduce, part First, part... Rest>
auto lower_aggregate(Exec& exec, const Flow& in, Reduce& reduce, const First& first,
                     const Rest&... rest) {
  if constexpr (sizeof...(Rest) != 0) {
    return detail::lower_aggregate(exec, detail::apply_stage(exec, in, first, demand<true>{}),
                                   reduce, rest...);
  } else {
    exec.note_part(First::name);
    auto fold = detail::reducer_on<Exec, Flow>(first.what);
    static_assert(!lacks_fallback<decltype(fold)> || !Flow::filtered,
                  "sluice: a group whose items are all filtered out would have no result; give "
                  "this reduction a fallback, as in where(pred) | min(0.f).");
    auto results = [](const auto& given) {
      if constexpr (lacks_fallback<decltype(fold)>) {
        return given.map(present_step{});
      } else {
        return given;
      }
    }(reduce(detail::terms_of(exec, in, first.what), fold));
    if constexpr (has_bounds<decltype(first.what), Flow>) results.bounds = first.what.bounds(in);
    return results;
  }
}

/// Gives (key, results...), with the origin of the key.
template <reader Keys, reader... Results>
struct group_row_reader {
  using row = cuda::std::tuple<read_t<Keys>, read_t<Results>...>;

  Keys keys;
  cuda::std::tuple<Results...> results;

  SLUICE_FN item<row> operator()(index_t group) const {
    return read(group, std::index_sequence_for<Results...>{});
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  template <std::size_t... Is>
  [[nodiscard]] SLUICE_FN item<row> read(index_t group,
                                         std::index_sequence<Is...> /*results*/) const {
    const auto key = keys(group);
    return {row(key.value, cuda::std::get<Is>(results)(group).value...), key.origin, group};
  }
};

template <dense_flow Keys, dense_flow... Results>
auto group_rows(const Keys& keys, const Results&... results) {
  using read = group_row_reader<typename Keys::items_type, typename Results::items_type...>;
  return keys.template with_reader<false>(read{keys.items, {results.items...}}, keys.length,
                                          detail::join_bounds(keys.bounds, results.bounds...));
}

template <class KeyFn, class... Aggregates>
struct group_by_stage : materializing_stage {
  static constexpr const char* name = "group_by";
  static constexpr part_traits traits = [] {
    part_traits all = (part_traits{} + ... + closure_traits<Aggregates>);
    all.takes_groups = false;
    return all;
  }();

  KeyFn key_fn;
  part_list<Aggregates...> aggregates;

  template <any_execution Exec, any_flow Flow, any_demand Later>
  auto apply(Exec& exec, const Flow& in, const Later& later) const {
    return detail::with_packed_keys(
        exec, in, key_fn, name, [&](const auto& items, const auto& keys, const auto& key) {
          const auto groups = detail::find_key_groups<true>(exec, keys, later.most_items, name);
          group_reduction reduce(
              exec, keys.template with_length<false>(groups.members).map(groups.group_of),
              groups.count, name);
          const auto results_of = [&](const auto& aggregate) {
            return aggregate.parts.apply([&](const auto&... parts) {
              return detail::lower_aggregate(exec, items, reduce, parts...);
            });
          };
          return aggregates.apply([&](const auto&... each) {
            // In braces, so that the plan and the launch ask for their scratch in the same order.
            const part_list<decltype(results_of(each))...> results{results_of(each)...};
            return results.apply([&](const auto&... flows) {
              return detail::group_rows(
                  detail::first_items(items, groups, later.most_items).map(key), flows...);
            });
          });
        });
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
  static_assert(
      are_aggregates,
      "sluice: after its key function, group_by takes one or more reductions without "
      ".into, each after any per-item stages, as in group_by(_1, transform(_2) | sum()).");
  static_assert((detail::closure_traits<Aggregates>.placements + ... + 0) == 0,
                "sluice: on(...) places a whole pipeline; move it out of group_by(...).");
  if constexpr (are_aggregates) {
    return detail::make_closure(
        detail::group_by_stage<KeyFn, Aggregates...>{{}, std::move(key_fn), {aggregates...}});
  } else {
    return detail::make_closure(detail::refused_stage{});
  }
}

}  // namespace sluice::inline SLUICE_ABI
