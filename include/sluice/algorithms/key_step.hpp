// From a user's key function to the step that gives an item's key.
#pragma once

#include <sluice/algorithms/common_steps.hpp>
#include <sluice/algorithms/pairs.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// In place of a key function: the item is its own key.
struct own_value : step {
  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN T operator()(const T& value) const {
    return value;
  }
};

/// Stands in for a key function that was refused, so that one error is all there is.
struct no_key : step {
  template <class T>
  SLUICE_FN int operator()(const T& /*value*/) const {
    return 0;
  }
};

/// On a pair, a comparator is a function of its two elements, and so a key.
template <class F, class T>
concept is_order_of = !is_tuple<as_tuple_t<T>> && !accepts<F, T> && accepts<F, T, T>;

/// The step from an item `T` to its key. `KeyFn` is a user's, or `own_value`.
template <memory_space Space, class T, class KeyFn>
auto key_of(const KeyFn& key_fn) {
  if constexpr (std::is_same_v<KeyFn, own_value>) {
    return key_fn;
  } else if constexpr (is_pair<T> && one_of<const KeyFn, decltype(_1), decltype(_2)>) {
    return element_step<std::is_same_v<const KeyFn, decltype(_1)> ? 0 : 1>{};
  } else if constexpr (is_order_of<KeyFn, T>) {
    static_assert(never<KeyFn>,
                  "sluice: this takes a key of one item, not a comparator; use sort(cmp), or for "
                  "the k smallest, bottom_k(k).");
    return no_key{};
  } else if constexpr (std::is_same_v<result_t<KeyFn, T>, bad_call>) {
    return no_key{};
  } else if constexpr (std::is_void_v<result_t<KeyFn, T>>) {
    static_assert(never<KeyFn>, "sluice: this key function returns nothing; return the key.");
    return no_key{};
  } else {
    return user_step<Space, KeyFn, result_t<KeyFn, T>>{{}, {key_fn}};
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
