#pragma once

#include <array>
#include <sluice/algorithms/lengths.hpp>
#include <sluice/base/convert.hpp>
#include <sluice/pipeline/adapt.hpp>
#include <sluice/pipeline/convertible.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class A, class B>
struct concat_value {
  static_assert(never<A>,
                "sluice: these ranges have no item type in common; cast<T>() or transform one of "
                "them first.");
  using type = A;
};

template <class A, class B>
  requires requires { typename std::common_type_t<A, B>; }
struct concat_value<A, B> : std::common_type<A, B> {};

template <class T, reader Front, reader Back>
struct concat_reader {
  Front front;
  Back back;
  extent front_length;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<T> operator()(index_t position) const {
    const index_t split = front_length.get();
    if (position < split) return {front_value(position), position, position};
    return {back_value(position - split), position, position};
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN T front_value(index_t i) const {
    return detail::convert<T>(front(i).value);
  }
  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN T back_value(index_t i) const {
    return detail::convert<T>(back(i).value);
  }
};

struct concat_length {
  extent front;
  extent back;
  error_reporter too_long;

  SLUICE_FN index_t operator()() const {
    if (back.get() <= unbounded - front.get()) return front.get() + back.get();
    too_long.report(front.get(), back.get());
    return 0;
  }
};

template <source Front, source Back>
struct concat_source : convertible<concat_source<Front, Back>> {
  static constexpr part_traits traits = not_in_place(traits_of<Front, Back>);

  Front front;
  Back back;

  template <any_execution Exec>
  auto open(Exec& exec, const read_demand& wanted) const {
    const auto a = detail::open_dense(exec, front, wanted);
    const auto b = detail::open_dense(exec, back, wanted);
    using value = typename concat_value<typename decltype(a)::value_type,
                                        typename decltype(b)::value_type>::type;
    constexpr bool sized = decltype(a)::sized && decltype(b)::sized;

    extent length;
    if constexpr (sized) {
      length = {checked_sum("concat", a.length.bound, b.length.bound)};
    } else {
      const index_t bound = a.length.bound + min_index(b.length.bound, unbounded - a.length.bound);
      const error_info too_long{error_kind::size, "concat", "{} + {} items are 2^63 or more"};
      length = detail::stored_length(exec, bound,
                                     concat_length{a.length, b.length, exec.reporter(too_long)});
    }
    index_bounds<value> bounds{};
    raise_bounds(bounds, a.bounds);
    raise_bounds(bounds, b.bounds);

    using read = concat_reader<value, decltype(a.items), decltype(b.items)>;
    return detail::source_flow<sized>(read{a.items, b.items, a.length}, length,
                                      std::array{length.bound}, bounds);
  }

 private:
  template <std::size_t N, std::size_t M>
  static void raise_bounds(std::array<index_bound, N>& limits,
                           const std::array<index_bound, M>& to) {
    if constexpr (N == M) {
      for (std::size_t leaf = 0; leaf < N; ++leaf) {
        limits[leaf] = either_bound(limits[leaf], to[leaf]);
      }
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// The items of the ranges one after another, as their common type.
template <class First, class Second, class... Rest>
[[nodiscard]] auto concat(First&& first, Second&& second, Rest&&... rest) {
  detail::concat_source<detail::source_t<First>, detail::source_t<Second>> both{
      {},
      detail::as_inner_source(std::forward<First>(first)),
      detail::as_inner_source(std::forward<Second>(second))};
  if constexpr (sizeof...(Rest) == 0) {
    return both;
  } else {
    return sluice::concat(std::move(both), std::forward<Rest>(rest)...);
  }
}

}  // namespace sluice::inline SLUICE_ABI
