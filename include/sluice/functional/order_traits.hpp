// The one description of a comparator: whether it spells a standard order, and which.
#pragma once

#include <cuda/std/functional>
#include <functional>
#include <sluice/base/convert.hpp>
#include <sluice/functional/callable.hpp>
#include <sluice/functional/key_traits.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class Cmp, class Key>
struct order_traits {
  static constexpr bool is_standard = false;
};

/// Like `std::less<As>`, the order first converts the keys to `As`, unless that is void.
template <direction Direction, class Key, class As = void>
struct standard_order_traits {
  static constexpr bool is_standard = true;
  static constexpr direction way = Direction;
  using key_type = std::conditional_t<std::is_void_v<As>, Key, value_of_t<As>>;
};

// Thrust's functors are libcu++'s.
template <template <class> class Functor, class As, class Key>
  requires one_of<Functor<As>, std::less<As>, cuda::std::less<As>>
struct order_traits<Functor<As>, Key> : standard_order_traits<direction::ascending, Key, As> {};
template <template <class> class Functor, class As, class Key>
  requires one_of<Functor<As>, std::greater<As>, cuda::std::greater<As>>
struct order_traits<Functor<As>, Key> : standard_order_traits<direction::descending, Key, As> {};
template <class Key>
struct order_traits<std::ranges::less, Key> : standard_order_traits<direction::ascending, Key> {};
template <class Key>
struct order_traits<std::ranges::greater, Key> : standard_order_traits<direction::descending, Key> {
};

// On other keys, a placeholder expression calls the very operator that it names.
template <one_of<decltype(_1 < _2), decltype(_2 > _1)> Cmp, class Key>
  requires(key_bytes<Key> != 0)
struct order_traits<Cmp, Key> : standard_order_traits<direction::ascending, Key> {};
template <one_of<decltype(_1 > _2), decltype(_2 < _1)> Cmp, class Key>
  requires(key_bytes<Key> != 0)
struct order_traits<Cmp, Key> : standard_order_traits<direction::descending, Key> {};

template <class T>
inline constexpr bool has_less = requires(const T& key) { key < key; };
template <class... Ts>
inline constexpr bool has_less<cuda::std::tuple<Ts...>> = (has_less<Ts> && ...);

// One for each processor, so that an operator< for the wrong one is an error.
struct less_on_cpu {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    return a < b;
  }
};
#if SLUICE_DETAIL_KERNELS
struct less_on_gpu {
  template <class T>
  __device__ bool operator()(const T& a, const T& b) const {
    return a < b;
  }
};
#else
using less_on_gpu = less_on_cpu;
#endif

/// `cmp` as a comparator of two keys, for a primitive.
template <memory_space Space, class Key, class Cmp>
auto bind_order([[maybe_unused]] const Cmp& cmp) {
  if constexpr (order_traits<Cmp, Key>::is_standard) {
    using less = std::conditional_t<Space == memory_space::host, less_on_cpu, less_on_gpu>;
    return standard_order<order_traits<Cmp, Key>::way, binary_function<Space, less, bool>>{};
  } else {
    return binary_function<Space, Cmp, bool>{{cmp}};
  }
}

/// `cmp` as a comparator of two values whose types may differ.
template <memory_space Space, class Cmp>
struct comparator {
  callable<Space, Cmp> cmp;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class A, class B>
  SLUICE_FN bool operator()(const A& a, const B& b) const {
    using left = order_traits<Cmp, A>;
    using right = order_traits<Cmp, B>;
    if constexpr (!left::is_standard || !right::is_standard) {
      static_assert(!ignores_second<Cmp>,
                    "sluice: a comparator compares _1 with _2, and this is a key; transform the "
                    "items to their keys first.");
      return cmp.template whole<bool>(a, b);
    } else if constexpr (std::is_same_v<typename left::key_type, A> &&
                         std::is_same_v<typename right::key_type, B>) {
      return standard_order<left::way>{}(a, b);
    } else {
      return standard_order<left::way>{}(detail::convert<typename left::key_type>(a),
                                         detail::convert<typename right::key_type>(b));
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
