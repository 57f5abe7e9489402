// The operator `|`, and the one type that all stages and terminals travel in.
#pragma once

#include <sluice/functional/callable.hpp>
#include <sluice/pipeline/adapt.hpp>
#include <sluice/pipeline/execute.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Stages that wait for a source. The last part may be a terminal.
template <part... Parts>
struct [[nodiscard("stages do nothing until they are piped from a source")]] closure {
  static constexpr std::size_t last = sizeof...(Parts) - 1;
  using last_part = nth_part<last, Parts...>;
  static constexpr bool is_ended = terminal<last_part>;

  part_list<Parts...> parts;

  /// For a reduction: writes the result to a `scalar` or to memory beside the data, with no wait.
  template <class Dest, class... More>
    requires is_ended
  [[nodiscard]] auto into(Dest&& dest, More&&... more) const {
    return with_last(
        detail::part_at<last>(parts).into(std::forward<Dest>(dest), std::forward<More>(more)...));
  }

  /// The same, with another terminal.
  template <terminal End>
  [[nodiscard]] auto with_last(End end) const {
    return with_last(std::move(end), std::make_index_sequence<last>{});
  }

  /// `range` followed by every part but a terminal.
  template <class Range>
  auto stages_after(Range&& range) const {
    return append_from<0>(detail::as_pipeline(detail::as_source(std::forward<Range>(range))));
  }

  template <class Range>
  void reserve(Range&& range, context_state& ctx) const {
    static_assert(is_ended, "sluice: the second argument of reserve must end in a terminal.");
    detail::reserve_on(ctx, stages_after(std::forward<Range>(range)), detail::part_at<last>(parts));
  }

 private:
  template <std::size_t I, any_pipeline Pipeline>
  auto append_from(Pipeline front) const {
    if constexpr (I == (is_ended ? last : last + 1)) {
      return front;
    } else if constexpr (splicing_stage<nth_part<I, Parts...>>) {
      const auto& next = detail::part_at<I>(parts);
      if constexpr (I == last) {
        return next.splice(std::move(front));  // which may be a terminal's result, or nothing
      } else {
        return append_from<I + 1>(
            detail::as_pipeline(detail::as_source(next.splice(std::move(front)))));
      }
    } else {
      return append_from<I + 1>(detail::append(std::move(front), detail::part_at<I>(parts)));
    }
  }

  template <terminal End, std::size_t... Is>
  auto with_last(End end, std::index_sequence<Is...> /*stages*/) const {
    return closure<nth_part<Is, Parts...>..., End>{{detail::part_at<Is>(parts)..., std::move(end)}};
  }
};

template <class C>
inline constexpr bool is_closure = false;
template <class... Parts>
inline constexpr bool is_closure<closure<Parts...>> = true;

template <part Part>
closure<Part> make_closure(Part only) {
  return {part_list<Part>(static_cast<Part&&>(only))};
}

/// Stands in for a stage that was refused, so that one error is all there is.
struct refused_stage : positional_stage {
  static constexpr const char* name = "refused";
  static constexpr part_traits traits{.takes_groups = true};

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& /*exec*/, const Flow& /*in*/) const {
    return detail::source_flow<true>(position_reader{}, {});
  }
};

template <part... Front, part... Back>
closure<Front..., Back...> operator|(const closure<Front...>& front, const closure<Back...>& back) {
  static_assert(!closure<Front...>::is_ended,
                "sluice: nothing can follow a terminal; move the terminal to the end.");
  return front.parts.apply([&](const Front&... first) {
    return back.parts.apply(
        [&](const Back&... second) { return closure<Front..., Back...>{{first..., second...}}; });
  });
}

template <class Range, part... Parts>
  requires(!is_closure<std::remove_cvref_t<Range>>)
auto operator|(Range&& range, const closure<Parts...>& back) {
  if constexpr (std::is_same_v<source_t<Range>, bad_source>) {
    return bad_result{};
  } else if constexpr (closure<Parts...>::is_ended) {
    return detail::execute(back.stages_after(std::forward<Range>(range)),
                           detail::part_at<closure<Parts...>::last>(back.parts));
  } else {
    return back.stages_after(std::forward<Range>(range));
  }
}

template <part... Parts>
bad_result operator|(bad_result refused, const closure<Parts...>& /*back*/) {
  return refused;
}

// The operands of `range | lambda`. They take conversions, so any other `|` is a better match.
struct any_range {
  template <adaptable Range>
  any_range(Range&& /*range*/) {
  }  // NOLINT(google-explicit-constructor,bugprone-forwarding-reference-overload)
};

struct bare_function {
  template <function_like F>
  bare_function(const F& /*f*/) {  // NOLINT(google-explicit-constructor)
    static_assert(never<F>,
                  "sluice: a function is not a stage; wrap it in where(f), transform(f) or "
                  "for_each(f).");
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Only for its message.
inline detail::bad_result operator|(detail::any_range /*range*/, detail::bare_function /*f*/) {
  return {};
}

}  // namespace sluice::inline SLUICE_ABI
