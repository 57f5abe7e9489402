// From a reduction and a flow to what the reduce primitives take.
#pragma once

#include <cuda/std/optional>
#include <optional>
#include <sluice/backend/for_each.hpp>
#include <sluice/backend/reduce.hpp>
#include <sluice/pipeline/parts.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// What makes one reduction differ from another. It has `name`, `traits`, and
/// `reducer_for<Space, T>()`, which gives the reducer of items `T`. It may have `bounds(flow)`, the
/// `index_bounds` of its result, and `terms(exec, flow)`, the flow to fold in place of its input.
/// One that is made of others has a `bind` of its own instead.
template <class R>
concept reduction = requires { R::name, R::traits; };

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<cuda::std::optional<T>> = true;

template <class Reducer>
concept lacks_fallback = Reducer::is_optional;

/// For a result that is optional only because there might have been no items.
template <reducer Reducer>
struct present_reducer : Reducer {
  using result = typename Reducer::result::value_type;
  static constexpr bool is_optional = false;

  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN result finish(const typename Reducer::state& total) const {
    return *Reducer::finish(total);
  }
};

template <any_flow Terms, reducer Reducer>
struct bound_reduction {
  Terms terms;
  Reducer fold;
  index_bounds<typename Reducer::result> bounds{};
};

template <any_flow Terms, reducer Reducer>
bound_reduction<Terms, Reducer> make_bound(const Terms& terms, const Reducer& fold) {
  return {terms, fold};
}

template <any_execution Exec, any_flow Flow, reduction Reduction>
auto terms_of([[maybe_unused]] Exec& exec, const Flow& in, [[maybe_unused]] const Reduction& what) {
  if constexpr (requires { what.terms(exec, in); }) {
    return what.terms(exec, in);
  } else {
    return in;
  }
}

/// With `NeverEmpty`, every state that is finished has an item, so no fallback is needed.
template <bool NeverEmpty = false, any_execution Exec, any_flow Flow, reduction Reduction>
auto bind_reduction(Exec& exec, const Flow& in, const Reduction& what) {
  using value = typename Flow::value_type;
  if constexpr (requires { Reduction::binds_itself; }) {
    return what.template bind<NeverEmpty>(exec, in);
  } else {
    using given = decltype(what.template reducer_for<Exec::memory, value>());
    detail::check_origins<Reduction::traits.uses_origins || !lifts_origins<given, value>>();
    using used =
        std::conditional_t<NeverEmpty && lacks_fallback<given>, present_reducer<given>, given>;
    auto bound = detail::make_bound(detail::terms_of(exec, in, what),
                                    used{what.template reducer_for<Exec::memory, value>()});
    if constexpr (!lacks_fallback<used> && requires { what.bounds(in); })
      bound.bounds = what.bounds(in);
    return bound;
  }
}

template <class Items, reducer Reducer, class Out>
struct write_whole {
  Items items;
  extent length;
  Reducer fold;
  Out* out;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN void operator()() const {
    detail::write_result(fold, fold.whole(items, length.get()), out);
  }
};

/// A reducer may offer `whole(items, length)`, the state of an unfiltered flow, if that needs no
/// pass over the items.
template <any_execution Exec, any_flow Flow, reducer Reducer, class Out>
void reduce_flow(Exec& exec, const Flow& in, const Reducer& fold, Out* out) {
  if constexpr (!Flow::filtered && requires { fold.whole(in.items, index_t{}); }) {
    single_task(
        exec, write_whole<typename Flow::items_type, Reducer, Out>{in.items, in.length, fold, out});
  } else {
    reduce_items(exec, in, fold, out);
  }
}

/// A result as a user gets it: with the standard library's optionals.
template <reducer Reducer>
auto host_result(const typename Reducer::result& result) {
  if constexpr (requires { Reducer::for_host(result); }) {
    return Reducer::for_host(result);
  } else if constexpr (is_optional<typename Reducer::result>) {
    return result ? std::optional(*result) : std::nullopt;
  } else {
    return result;
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
