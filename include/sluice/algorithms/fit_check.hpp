// Faults for integers that do not fit a signed type, where only running code can tell: totals that
// Sluice widened, and items that an `init` narrows.
#pragma once

#include <sluice/base/convert.hpp>
#include <sluice/flow/flow.hpp>
#include <sluice/flow/pair_items.hpp>
#include <sluice/flow/reducer.hpp>
#include <sluice/runtime/execution.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class To, class From>
inline constexpr bool may_overflow = false;
template <std::signed_integral To, std::integral From>
inline constexpr bool may_overflow<To, From> = limits_of<From>::digits > limits_of<To>::digits;
template <class... Tos, class... Froms>
  requires(sizeof...(Tos) == sizeof...(Froms))
inline constexpr bool may_overflow<cuda::std::tuple<Tos...>, cuda::std::tuple<Froms...>> =
    (may_overflow<Tos, Froms> || ...);

/// Gives a value unchanged, and reports its chosen elements if they do not fit those of a `To`.
template <class To>
struct fit_check : step {
  std::uint64_t chosen = 0;  // a `bit_of` for each element
  error_reporter too_large{};

  SLUICE_FN static constexpr std::uint64_t bit_of(std::size_t leaf) {
    return std::uint64_t{1} << (leaf < 63 ? leaf : 63);
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN T operator()(const T& value) const {
    check<To, 0>(value);
    return value;
  }

 private:
  template <class Stored, std::size_t Leaf, std::size_t I = 0, class T>
  SLUICE_FN void check([[maybe_unused]] const T& value) const {
    if constexpr (!may_overflow<Stored, T>) {
      return;
    } else if constexpr (!is_tuple<T>) {
      constexpr Stored most = limits_of<Stored>::max();
      const bool fits = std::is_signed_v<T> ? static_cast<T>(static_cast<Stored>(value)) == value
                                            : value <= static_cast<T>(most);
      if (!fits && (chosen & bit_of(Leaf)) != 0)
        too_large.report(detail::to_index(value), detail::to_index(most));
    } else if constexpr (I < cuda::std::tuple_size_v<T>) {
      check<cuda::std::tuple_element_t<I, Stored>, Leaf>(cuda::std::get<I>(value));
      check<Stored, Leaf + leaf_count<cuda::std::tuple_element_t<I, T>>, I + 1>(value);
    }
  }
};

/// The check for storing values with these bounds in a `To`.
template <class To, std::size_t N>
fit_check<To> totals_check(execution& exec, const char* op,
                           const std::array<index_bound, N>& bounds) {
  fit_check<To> check;
  for (std::size_t leaf = 0; leaf < N; ++leaf) {
    if (bounds[leaf].may_be_total) check.chosen |= check.bit_of(leaf);
  }
  if (check.chosen == 0) return check;
  check.too_large = exec.reporter(
      {error_kind::size, op,
       "the total {} does not fit the destination's type, which holds up to {}; use a wider type, "
       "or say cast<T>() to narrow on purpose"});
  return check;
}

/// `in`, on its way to a destination of `To`. Throws if that cannot hold its origins or lengths,
/// and adds a check of its totals.
template <class To, any_execution Exec, any_flow Flow>
auto checked_for([[maybe_unused]] Exec& exec, const char* op, const Flow& in) {
  using stored = stored_as_t<To, typename Flow::value_type>;
  check_operators<Exec, To>();
  check_narrowing<stored>(op, in.bounds);
  if constexpr (may_overflow<stored, typename Flow::value_type> &&
                !Flow::items_type::steps_type::is_origin) {
    return in.map(detail::totals_check<stored>(exec, op, in.bounds), in.bounds);
  } else {
    return in;
  }
}

/// `in`, as the terms of a total that `Op` makes in the type of a user's `Init`. Other ops than
/// these three may well mean to drop the high bits.
template <class Init, class Op, any_flow Flow>
auto checked_terms([[maybe_unused]] execution& exec, [[maybe_unused]] const char* op,
                   const Flow& in) {
  constexpr op_kind kind = op_kind_of<Op, Init>;
  if constexpr (may_overflow<Init, typename Flow::value_type> &&
                (kind == op_kind::plus || kind == op_kind::minimum || kind == op_kind::maximum)) {
    const error_info too_large{error_kind::size, op,
                               "the item {} does not fit the type of init, which holds up to {}; "
                               "give a wider init, such as std::int64_t{0}"};
    return in.map(fit_check<Init>{{}, ~std::uint64_t{0}, exec.reporter(too_large)});
  } else {
    return in;
  }
}

/// `Reducer`, with a check of its result.
template <reducer Reducer, class To>
struct checked_reducer : Reducer {
  fit_check<To> check;

  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN typename Reducer::result finish(
      const typename Reducer::state& total) const {
    return check(Reducer::finish(total));
  }
};

template <reducer Reducer, class To>
auto with_check(const Reducer& fold, [[maybe_unused]] const fit_check<To>& check) {
  if constexpr (may_overflow<To, typename Reducer::result>) {
    return checked_reducer<Reducer, To>{fold, check};
  } else {
    return fold;
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
