// The terminals that fold a pipeline into one value, in their waiting and their `.into` form.
#pragma once

#include <memory>
#include <sluice/algorithms/fit_check.hpp>
#include <sluice/algorithms/reduce/bind.hpp>
#include <sluice/algorithms/segmented/segmented_reduce.hpp>
#include <sluice/algorithms/value_ref.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// A place for each element of a tuple.
template <class... Refs>
struct tuple_ref {
  using element_type = cuda::std::tuple<typename Refs::element_type...>;
  static constexpr part_traits traits = traits_of<Refs...>;

  part_list<Refs...> places;

  auto open_write(execution& exec, const char* op) const {
    return places.apply([&](const Refs&... each) {
      return cuda::std::tuple<typename Refs::element_type*...>{each.open_write(exec, op)...};
    });
  }
};

template <class... Outs>
struct store_elements {
  const cuda::std::tuple<Outs...>* results;
  cuda::std::tuple<Outs*...> places;

  SLUICE_FN void operator()() const { store(std::index_sequence_for<Outs...>{}); }

  SLUICE_DETAIL_MAY_CALL_HOST
  template <std::size_t... Is>
  SLUICE_FN void store(std::index_sequence<Is...> /*elements*/) const {
    (temporary_writer<Outs>{cuda::std::get<Is>(places)}.put(0, cuda::std::get<Is>(*results)), ...);
  }
};

template <any_execution Exec, any_flow Flow, reducer Reducer, class... Outs>
void reduce_flow(Exec& exec, const Flow& in, const Reducer& fold,
                 const cuda::std::tuple<Outs*...>& places) {
  auto* results = exec.template temporary<cuda::std::tuple<Outs...>>(1);
  detail::reduce_flow(exec, in, fold, results);
  single_task(exec, store_elements<Outs...>{results, places});
}

template <reduction Reduction, class Ref>
struct stored_reduction_terminal : terminal_tag {
  static constexpr const char* name = Reduction::name;
  static constexpr part_traits traits = Reduction::traits + Ref::traits;
  static constexpr bool synchronizes = false;

  Reduction what;
  Ref place;

  template <any_execution Exec, any_pipeline Pipeline>
  void launch(Exec& exec, const Pipeline& items) const {
    const auto out = place.open_write(exec, name);
    const auto bound = detail::bind_reduction(
        exec, items.template open_for<stored_reduction_terminal>(exec), what);
    if constexpr (lacks_fallback<decltype(bound.fold)>) {
      static_assert(never<Reduction>,
                    "sluice: with no items there would be nothing to store; give this reduction "
                    "a fallback, as in min(0.f).into(x).");
    } else {
      using stored = stored_as_t<typename Ref::element_type, typename decltype(bound.fold)::result>;
      check_narrowing<stored>(name, bound.bounds);
      const auto check = detail::totals_check<stored>(exec, name, bound.bounds);
      detail::reduce_flow(exec, bound.terms, detail::with_check(bound.fold, check), out);
    }
  }
};

template <reducer Reducer>
constexpr void check_group_fallback() {
  static_assert(!lacks_fallback<Reducer>,
                "sluice: an empty group would have no result; give this reduction a fallback, as "
                "in each(min(0.f)).");
}

/// A reduction that picks an item by its rank, which no fold can do. It has a segmented form of
/// its own, `select_in_segments`.
template <class R>
concept selection = reduction<R> && R::is_selection;

template <reduction Reduction>
struct reduction_terminal : terminal_tag {
  static constexpr const char* name = Reduction::name;
  static constexpr part_traits traits = Reduction::traits;
  static constexpr bool synchronizes = true;
  static constexpr bool has_segmented_form = true;
  static constexpr bool is_fold = !selection<Reduction>;

  Reduction what;

  template <any_execution Exec, any_pipeline Pipeline>
  auto launch(Exec& exec, const Pipeline& items) const {
    const auto bound =
        detail::bind_reduction(exec, items.template open_for<reduction_terminal>(exec), what);
    using folder = decltype(bound.fold);
    using result = typename folder::result;
    check_operators<Exec, typename folder::state>();
    if constexpr (sizeof(result) <= pinned_result_bytes &&
                  alignof(result) <= pinned_result_alignment) {
      auto* out = static_cast<result*>(exec.pinned_result());
      detail::reduce_flow(exec, bound.terms, bound.fold, out);
      return [out] { return detail::host_result<folder>(*out); };
    } else {
      auto* out = exec.template temporary<result>(1);
      detail::reduce_flow(exec, bound.terms, bound.fold, out);
      const auto copy = std::make_shared<slot<result>>();
      exec.copy_bytes(copy.get(), out, sizeof(result));
      return [copy] { return detail::host_result<folder>(copy->value); };
    }
  }

  /// The segmented form, for `each`.
  template <bool NeverEmpty, any_execution Exec, class Segments, any_demand Later>
  auto apply_to_segments(Exec& exec, const Segments& in,
                         [[maybe_unused]] const Later& later) const {
    if constexpr (selection<Reduction>) {
      return what.template select_in_segments<NeverEmpty>(exec, in);
    } else {
      auto bound = detail::bind_reduction<NeverEmpty>(exec, detail::longest_segment(in), what);
      detail::check_group_fallback<decltype(bound.fold)>();
      if constexpr (lacks_fallback<decltype(bound.fold)>) {
        return detail::source_flow<true>(position_reader{},
                                         {});  // so that one error is all there is
      } else {
        bound.terms.length = in.members.length;
        auto results = detail::reduce_segments(
            exec, detail::make_segments<Segments::sized>(bound.terms, in.groups), bound.fold, later,
            "each");
        results.bounds = bound.bounds;
        return results;
      }
    }
  }

  template <class... Dests>
  auto into(Dests&&... dests) const {
    auto place = places_of(detail::as_value_ref(std::forward<Dests>(dests), name)...);
    return stored_reduction_terminal<Reduction, decltype(place)>{{}, what, place};
  }

 private:
  template <class First, class... Rest>
  static auto places_of(const First& first, [[maybe_unused]] const Rest&... rest) {
    static_assert(!(std::is_const_v<typename First::element_type> || ... ||
                    std::is_const_v<typename Rest::element_type>),
                  "sluice: this cannot be written to; give a non-const scalar or pointer.");
    if constexpr (requires { requires Reduction::results == 1 + sizeof...(Rest); }) {
      return tuple_ref<First, Rest...>{{first, rest...}};
    } else {
      static_assert(sizeof...(Rest) == 0,
                    "sluice: .into takes one destination for each result; give as many as there "
                    "are reductions.");
      return first;
    }
  }
};

template <reduction Reduction>
auto make_reduction(Reduction what) {
  return detail::make_closure(reduction_terminal<Reduction>{{}, std::move(what)});
}

}  // namespace sluice::detail::inline SLUICE_ABI
