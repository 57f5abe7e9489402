// Per-item stages, fused into one function from a position to "an item, or nothing".
#pragma once

#include <sluice/flow/reader.hpp>
#include <sluice/functional/callable.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// A step is a function of an item's value: a map gives its new value, and a filter says whether it
/// stays. It derives from this, and overrides what differs. It gets a second argument, the position
/// or the origin, only if it says so.
struct step {
  static constexpr bool reads_value = true;
  static constexpr bool reads_position = false;
  static constexpr bool reads_origin = false;
  static constexpr bool is_origin = false;  // it gives the origin unchanged
};

SLUICE_DETAIL_MAY_CALL_HOST
template <std::derived_from<step> Step, class T>
SLUICE_FN auto call_step(const Step& f, const item<T>& in) {
  if constexpr (Step::reads_origin) {
    return f(in.value, in.origin);
  } else if constexpr (Step::reads_position) {
    return f(in.value, in.position);
  } else {
    return f(in.value);
  }
}

template <class Step, class T>
using step_result_t =
    decltype(detail::call_step(std::declval<const Step&>(), std::declval<const item<T>&>()));

/// A user's function of an item: a transform, a predicate, a key function or a loop's body.
template <memory_space Space, class F, class Result>
struct user_step : step {
  callable<Space, F> f;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN Result operator()(const T& value) const {
    return f.template on_item<Result>(value);
  }
};

/// A chain of steps has three entries. `visit` runs them all, and passes a survivor to `next`.
/// `keeps` stops after the last filter. `replay` skips the filters, for an item known to survive.
struct no_steps {
  static constexpr bool filtered = false;
  static constexpr bool replay_reads_value = true;
  static constexpr bool reads_place = false;  // a position or an origin
  static constexpr bool is_origin = false;

  template <class T, class Next>
  SLUICE_FN void visit(const item<T>& in, Next&& next) const {
    next(in);
  }
  template <class T>
  SLUICE_FN bool keeps(const item<T>& /*in*/) const {
    return true;
  }
  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN item<T> replay(const item<T>& in) const {
    return in;
  }
};

template <class Before, std::derived_from<step> Map, class Out>
struct then_map {
  static constexpr bool filtered = Before::filtered;
  static constexpr bool replay_reads_value = Map::reads_value && Before::replay_reads_value;
  static constexpr bool reads_place =
      Before::reads_place || Map::reads_position || Map::reads_origin;
  static constexpr bool is_origin = Map::is_origin;

  Before before;
  Map map;

  template <class T, class Next>
  SLUICE_FN void visit(const item<T>& in, Next&& next) const {
    before.visit(in, [&](const auto& mid) { next(mapped(mid)); });
  }
  template <class T>
  SLUICE_FN bool keeps(const item<T>& in) const {
    return before.keeps(in);
  }
  template <class T>
  SLUICE_FN item<Out> replay(const item<T>& in) const {
    if constexpr (Map::reads_value) {
      return mapped(before.replay(in));
    } else {
      return mapped(in);
    }
  }
  template <class T>
  SLUICE_FN item<Out> mapped(const item<T>& in) const {
    return {detail::call_step(map, in), in.origin, in.position};
  }
};

template <class Before, std::derived_from<step> Filter>
struct then_filter {
  static constexpr bool filtered = true;
  static constexpr bool replay_reads_value = Before::replay_reads_value;
  static constexpr bool reads_place =
      Before::reads_place || Filter::reads_position || Filter::reads_origin;
  static constexpr bool is_origin = Before::is_origin;

  Before before;
  Filter filter;

  template <class T, class Next>
  SLUICE_FN void visit(const item<T>& in, Next&& next) const {
    before.visit(in, [&](const auto& mid) {
      if (detail::call_step(filter, mid)) next(mid);
    });
  }
  template <class T>
  SLUICE_FN bool keeps(const item<T>& in) const {
    bool kept = false;
    before.visit(in, [&](const auto& mid) { kept = detail::call_step(filter, mid); });
    return kept;
  }
  template <class T>
  SLUICE_FN auto replay(const item<T>& in) const {
    return before.replay(in);
  }
};

/// A reader and its steps. Reading comes apart from the steps, so that a kernel can issue many
/// loads before it uses the first. As a reader itself, it replays.
template <reader Reader, class Steps = no_steps, class T = read_t<Reader>>
struct fused {
  using reader_type = Reader;
  using steps_type = Steps;
  using value_type = T;
  static constexpr bool filtered = Steps::filtered;
  static constexpr bool numbers_afresh = origin_is_position<Reader>;

  Reader read;
  Steps steps;  // not `{}`: a tuple of readers would instantiate that, and lambdas have no default

  SLUICE_FN item<T> operator()(index_t position) const { return steps.replay(read(position)); }
  [[nodiscard]] SLUICE_FN bool keeps(index_t position) const { return steps.keeps(read(position)); }
  [[nodiscard]] SLUICE_FN const Reader& wrapped() const { return read; }

  template <class Next>
  SLUICE_FN void visit(index_t position, Next&& next) const {
    steps.visit(read(position), next);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
