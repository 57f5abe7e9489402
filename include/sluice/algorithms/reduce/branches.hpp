// Several reducers of the same items, each after steps of its own, as one reducer.
#pragma once

#include <sluice/algorithms/reduce/bind.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// One aggregate: its steps, and the reducer of what survives them.
template <class Steps, class T, reducer Reducer, bool Filters>
struct branch {
  using value_type = T;  // after the steps
  using reducer_type = Reducer;
  static constexpr bool filters = Filters || filtering_reducer<Reducer>;

  Steps steps;
  Reducer fold;

  template <reducer Other>
  [[nodiscard]] branch<Steps, T, Other, Filters> with_reducer(const Other& other) const {
    return {steps, other};
  }
};

template <class Reducer>
concept builtin_reducer = Reducer::is_builtin;

template <bool UsesOrigins, class Indices, class... Branches>
struct indexed_branches;

template <bool UsesOrigins, std::size_t... Is, class... Branches>
struct indexed_branches<UsesOrigins, std::index_sequence<Is...>, Branches...> {
  using state = cuda::std::tuple<typename Branches::reducer_type::state...>;
  using result = cuda::std::tuple<typename Branches::reducer_type::result...>;
  static constexpr bool is_optional = (lacks_fallback<typename Branches::reducer_type> || ...);
  static constexpr bool is_builtin = (builtin_reducer<typename Branches::reducer_type> && ...);
  static constexpr bool filters = (Branches::filters || ...);

  cuda::std::tuple<Branches...> branches;

  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN state identity() const { return state(at<Is>().fold.identity()...); }

  template <class T>
    requires UsesOrigins
  [[nodiscard]] SLUICE_FN state lift(const T& value, index_t position, index_t origin) const {
    return lift_all(item<T>{value, origin, position});
  }

  template <class T>
  [[nodiscard]] SLUICE_FN state lift(const T& value, index_t position) const {
    return lift_all(item<T>{value, position, position});
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN state combine(const state& a, const state& b) const {
    return state(at<Is>().fold.combine(cuda::std::get<Is>(a), cuda::std::get<Is>(b))...);
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN state extend(const state& total, const state& later) const {
    return state(
        detail::extend(at<Is>().fold, cuda::std::get<Is>(total), cuda::std::get<Is>(later))...);
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN result finish(const state& total) const {
    return result(at<Is>().fold.finish(cuda::std::get<Is>(total))...);
  }

  static auto for_host(const result& results) {
    return cuda::std::make_tuple(
        detail::host_result<typename Branches::reducer_type>(cuda::std::get<Is>(results))...);
  }

  template <std::size_t I>
  [[nodiscard]] SLUICE_FN const auto& at() const {
    return cuda::std::get<I>(branches);
  }

 private:
  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  [[nodiscard]] SLUICE_FN state lift_all(const item<T>& in) const {
    return state{detail::lift_survivor(at<Is>().steps, at<Is>().fold, in)...};
  }
};

template <bool UsesOrigins, class... Branches>
auto all_of_branches(const Branches&... each) {
  return indexed_branches<UsesOrigins, std::index_sequence_for<Branches...>, Branches...>{
      cuda::std::tuple<Branches...>(each...)};
}

/// `fold`, with `adapt(reducer)` in place of each reducer that is not made of others.
template <reducer Reducer, class Adapt>
auto adapt_reducers(const Reducer& fold, const Adapt& adapt) {
  return adapt(fold);
}

template <bool UsesOrigins, std::size_t... Is, class... Branches, class Adapt>
auto adapt_reducers(
    const indexed_branches<UsesOrigins, std::index_sequence<Is...>, Branches...>& all,
    const Adapt& adapt) {
  return detail::all_of_branches<UsesOrigins>(
      all.template at<Is>().with_reducer(adapt_reducers(all.template at<Is>().fold, adapt))...);
}

/// The first step of every branch.
struct keep_step : step {
  template <class T>
  SLUICE_FN bool operator()(const T& /*value*/) const {
    return true;
  }
};

/// The steps of a branch, after `front`.
template <class Front>
Front steps_after(const Front& front, const then_filter<no_steps, keep_step>& /*root*/) {
  return front;
}

template <class Front, class Before, class Filter>
auto steps_after(const Front& front, const then_filter<Before, Filter>& steps) {
  auto before = steps_after(front, steps.before);
  return then_filter<decltype(before), Filter>{before, steps.filter};
}

template <class Front, class Before, class Map, class Out>
auto steps_after(const Front& front, const then_map<Before, Map, Out>& steps) {
  auto before = steps_after(front, steps.before);
  return then_map<decltype(before), Map, Out>{before, steps.map};
}

/// What one branch folds of `in`, for reducing the branches apart.
template <any_flow Flow, class Branch>
auto terms_of_branch(const Flow& in, const Branch& one) {
  auto steps = detail::steps_after(in.items.steps, one.steps);
  using items = fused<typename Flow::reader_type, decltype(steps), typename Branch::value_type>;
  return flow<items, Flow::sized, Flow::dimensions>{{in.items.read, steps}, in.length, in.origins};
}

}  // namespace sluice::detail::inline SLUICE_ABI
