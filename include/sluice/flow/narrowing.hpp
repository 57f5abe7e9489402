// Refuses to store origins or lengths in a type that is too small for them.
#pragma once

#include <array>
#include <sluice/base/errors.hpp>
#include <sluice/base/extent.hpp>
#include <sluice/base/numbers.hpp>

namespace sluice::detail::inline SLUICE_LIB {

template <class T>
inline constexpr std::size_t leaf_count = 1;
template <class... Ts>
inline constexpr std::size_t leaf_count<cuda::std::tuple<Ts...>> = (leaf_count<Ts> + ... + 0);

/// What the host knows of one element of an item.
struct index_bound {
  /// The largest origin or length that it can be, or 0 if it is neither.
  index_t largest = 0;
  /// A total whose type Sluice chose, which only running code can check: see fit_check.
  bool may_be_total = false;
  /// The -1 of a look-up that found nothing.
  bool may_be_missing = false;

  index_bound() = default;
  index_bound(index_t most) : largest(most) {}  // NOLINT(google-explicit-constructor): in braces
};

/// One for each element of an item, nested tuples flattened.
template <class T>
using index_bounds = std::array<index_bound, leaf_count<T>>;

/// The bound of an element that has either.
inline index_bound either_bound(index_bound a, const index_bound& b) {
  a.largest = max_index(a.largest, b.largest);
  a.may_be_total |= b.may_be_total;
  a.may_be_missing |= b.may_be_missing;
  return a;
}

template <std::size_t N>
std::array<index_bound, N> bounds_of(const std::array<index_t, N>& largest) {
  std::array<index_bound, N> bounds;
  for (std::size_t leaf = 0; leaf < N; ++leaf) bounds[leaf] = largest[leaf];
  return bounds;
}

/// The bounds of totals `T`, whose type Sluice chose if `IsWidened`.
template <class T, bool IsWidened = true>
index_bounds<T> total_bounds() {
  index_bounds<T> bounds{};
  for (index_bound& bound : bounds) bound.may_be_total = IsWidened;
  return bounds;
}

template <std::size_t... Ns>
std::array<index_bound, (Ns + ... + 0)> join_bounds(const std::array<index_bound, Ns>&... parts) {
  std::array<index_bound, (Ns + ... + 0)> joined{};
  std::size_t next = 0;
  // Not std::copy, in which g++ 13 sees an overflow.
  const auto append = [&](const auto& part) {
    for (const index_bound& limit : part) joined[next++] = limit;
  };
  (append(parts), ...);
  return joined;
}

/// The widest bound whose every integer is a `T`.
template <class T>
struct exact_range {
  static index_bounds<T> get() {
    using limits = limits_of<T>;
    index_bound widest(unbounded);
    if constexpr (limits::is_specialized && limits::digits < 63) {
      widest.largest = (index_t{1} << limits::digits) - (limits::is_integer ? 1 : 0);
    }
    widest.may_be_missing = !std::is_unsigned_v<T>;
    return {widest};
  }
};

template <class... Ts>
struct exact_range<cuda::std::tuple<Ts...>> {
  static auto get() { return detail::join_bounds(exact_range<Ts>::get()...); }
};

inline void check_fits(const char* op, index_t largest, index_t type_limit) {
  if (largest <= type_limit) return;
  raise({error_kind::size, op,
         "an origin or length can reach {}, but the destination's type holds only up to {}; use a "
         "wider type, or say cast<T>() to narrow on purpose"},
        largest, type_limit);
}

template <class To, std::size_t N>
void check_narrowing(const char* op, const std::array<index_bound, N>& bounds) {
  if constexpr (leaf_count<To> == N) {
    const auto limits = exact_range<To>::get();
    for (std::size_t leaf = 0; leaf < N; ++leaf) {
      check_fits(op, bounds[leaf].largest, limits[leaf].largest);
      if (bounds[leaf].may_be_missing && !limits[leaf].may_be_missing) {
        raise({error_kind::size, op,
               "an item with no match gives -1, but the destination's type is unsigned; use a "
               "signed type, or say cast<T>() to wrap on purpose"});
      }
    }
  }
}

}  // namespace sluice::detail::inline SLUICE_LIB
