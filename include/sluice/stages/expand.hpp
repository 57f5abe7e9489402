#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/expand.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <memory_space Space, class CountFn, std::integral Count>
struct child_count_step : step {
  callable<Space, CountFn> count_fn;
  error_reporter negative;

  template <class T>
  SLUICE_FN index_t operator()(const T& value) const {
    const index_t children = detail::to_index(count_fn.template on_item<Count>(value));
    if (children >= 0) return min_index(children, count_limit);
    negative.report(children);
    return 0;
  }
};

template <memory_space Space, class ItemFn, class Child>
struct user_child {
  using value_type = Child;
  callable<Space, ItemFn> item_fn;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN Child operator()(const T& parent, index_t /*position*/, index_t number) const {
    return item_fn.template on_item<Child>(parent, number);
  }
};

template <class CountFn, class ItemFn>
struct expand_stage : positional_stage {
  static constexpr const char* name = "expand";

  CountFn count_fn;
  ItemFn item_fn;

  template <any_execution Exec, any_flow Flow>
  auto apply(Exec& exec, const Flow& in) const {
    using count = typename item_result<CountFn, typename Flow::value_type>::type;
    using child = result_t<ItemFn, typename Flow::value_type, index_t>;
    static_assert(std::integral<count> || std::is_same_v<count, bad_call>,
                  "sluice: the first function of expand gives a number of items; return an "
                  "integer from it.");
    static_assert(!std::is_void_v<child>,
                  "sluice: the second function of expand returns nothing; return the new item.");
    if constexpr (!std::integral<count> || std::is_void_v<child> ||
                  std::is_same_v<child, bad_call>) {
      return in;
    } else {
      // Host code cannot see the result type of every __device__ lambda, so it picks one of two.
      using wide = std::conditional_t<(sizeof(count) > sizeof(index_t)), count, index_t>;
      const error_info negative{error_kind::size, name, "the count {} is negative"};
      return detail::expanded(
          exec, detail::with_host_bound(exec, in, name),
          child_count_step<Exec::memory, CountFn, wide>{{}, {count_fn}, exec.reporter(negative)},
          user_child<Exec::memory, ItemFn, child>{{item_fn}}, name);
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Replaces each item `x` by `item_fn(x, 0)`, ..., `item_fn(x, count_fn(x) - 1)`, which have its
/// origin. Both functions must be pure.
template <std::copy_constructible CountFn, std::copy_constructible ItemFn>
[[nodiscard]] auto expand(CountFn count_fn, ItemFn item_fn) {
  return detail::make_closure(
      detail::expand_stage<CountFn, ItemFn>{{}, std::move(count_fn), std::move(item_fn)});
}

}  // namespace sluice::inline SLUICE_ABI
