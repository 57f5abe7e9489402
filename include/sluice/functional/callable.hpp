// Calls users' functions: on the right processor, with tuples whole or unpacked.
#pragma once

#include <thrust/functional.h>

#include <sluice/base/memory_space.hpp>
#include <sluice/functional/order.hpp>
#include <sluice/functional/placeholders.hpp>
#include <sluice/functional/short_circuit.hpp>

namespace sluice {

// NOLINTBEGIN(misc-unused-using-decls)
using thrust::placeholders::_1;
using thrust::placeholders::_10;
using thrust::placeholders::_2;
using thrust::placeholders::_3;
using thrust::placeholders::_4;
using thrust::placeholders::_5;
using thrust::placeholders::_6;
using thrust::placeholders::_7;
using thrust::placeholders::_8;
using thrust::placeholders::_9;
// NOLINTEND(misc-unused-using-decls)

}  // namespace sluice

namespace sluice::detail::inline SLUICE_ABI {

#if defined(__NVCC__) && defined(__CUDACC_EXTENDED_LAMBDA__)
template <class F>
inline constexpr bool is_device_lambda = __nv_is_extended_device_lambda_closure_type(F);

// Host code sees such a lambda as returning int.
template <class F>
inline constexpr bool hides_result_type =
    is_device_lambda<F> && !__nv_is_extended_device_lambda_with_preserved_return_type(F);
#else
template <class F>
inline constexpr bool is_device_lambda = false;
template <class F>
inline constexpr bool hides_result_type = false;
#endif

template <class Record, class Member>
struct member_reader {
  using pointer = Member Record::*;  // nvcc would respell this in a way that g++ warns of

  pointer member;

  member_reader(pointer given) : member(given) {}  // NOLINT(google-explicit-constructor)

  SLUICE_FN const Member& operator()(const Record& record) const { return record.*member; }
};

/// What is called for a user's `F`.
template <class F>
struct function_for : std::type_identity<F> {};
template <class Record, class Member>
  requires std::is_object_v<Member>
struct function_for<Member Record::*> : std::type_identity<member_reader<Record, Member>> {};

template <class F>
using function_t = typename function_for<F>::type;

// Not std::invocable: libcu++'s refuses __device__ lambdas.
// Calling a placeholder with too few arguments is a hard error, so that is ruled out first.
template <class F, class... Args>
concept accepts = (!placeholder_expression<F> || !reads_past<F, sizeof...(Args)>) &&
                  requires(function_t<F>& f, const Args&... args) { f(args...); };

/// Halves do not mix with other numbers, as in `_1 > 0.5f`, unless they become floats first.
template <class F, class... Args>
concept promotes_halves = placeholder_expression<F> && (half_float<Args> || ...) &&
                          !accepts<F, Args...> && accepts<F, comparable_t<Args>...>;

/// Something that a user means as a function.
template <class F>
concept function_like = placeholder_expression<F> || is_device_lambda<F> ||
                        std::is_member_object_pointer_v<F> || requires { &F::operator(); };

struct with_call_operator {
  void operator()() const;
};
template <class F>
struct two_call_operators : F, with_call_operator {};

/// The same, templates and overloads included: their name is ambiguous beside another. Beyond a
/// final class, which cannot be asked, it takes no other argument of a user's own function.
template <class F>
concept function_object =
    function_like<F> || std::is_function_v<std::remove_pointer_t<F>> || std::is_final_v<F> ||
    (std::is_class_v<F> && !requires { &two_call_operators<F>::operator(); });

// The order matters: asking a placeholder whether it accepts a tuple is a hard error.
template <class F, class T, class... Extra>
concept unpacks = is_tuple<as_tuple_t<T>> &&
                  ((is_tuple<T> && placeholder_expression<F>) || !accepts<F, T, Extra...>);

template <class F, class... Args>
concept takes_references =
    !placeholder_expression<F> && requires(F& f, Args&... args) { f(args...); };

/// Stands in for the result of a call that does not compile, so that one error is all there is.
struct bad_call {};

template <class F, class... Args>
struct whole_result {
  static constexpr bool is_method = std::is_member_function_pointer_v<F>;
  static constexpr bool wants_references = takes_references<F, Args...>;
  static constexpr bool is_nested = sizeof...(Args) > 1 && (is_tuple<Args> || ...);
  static_assert(!is_method,
                "sluice: a pointer to a member function is not a callable; call it from a "
                "SLUICE_FN lambda.");
  static_assert(!wants_references,
                "sluice: a callable gets copies of the items; to change them, loop over their "
                "indices and write through view(v), or use transform(f) | into(v).");
  static_assert(
      is_method || wants_references || !is_nested,
      "sluice: this callable cannot take these items, in which a tuple stays nested; give "
      "that tuple one parameter, or zip(iota(n), a, b) for a flat one.");
  static_assert(
      is_method || wants_references || is_nested,
      "sluice: this callable cannot take these items; give it one parameter for the item, "
      "or one for each element of a tuple, by value or by const reference.");
  using type = bad_call;
};

template <class F, class... Args>
  requires accepts<F, Args...>
struct whole_result<F, Args...> {
  using type = value_of_t<decltype(std::declval<function_t<F>&>()(std::declval<const Args&>()...))>;
};

template <class F, class... Args>
  requires promotes_halves<F, Args...>
struct whole_result<F, Args...> : whole_result<F, comparable_t<Args>...> {};

template <class F, tuple_value T, class... Extra>
struct unpacked_result;
template <class F, class... Ts, class... Extra>
struct unpacked_result<F, cuda::std::tuple<Ts...>, Extra...> : whole_result<F, Ts..., Extra...> {};

template <class F, class T, class... Extra>
struct item_result : whole_result<F, T, Extra...> {};

template <class F, class T, class... Extra>
  requires unpacks<F, T, Extra...>
struct item_result<F, T, Extra...> : unpacked_result<F, as_tuple_t<T>, Extra...> {};

template <class F, class T, class... Extra>
struct visible_result {
  static_assert(!hides_result_type<F>,
                "sluice: host code cannot see what this __device__ lambda returns; give it a "
                "trailing return type (-> float), or mark it SLUICE_FN instead.");
  using type = typename item_result<F, T, Extra...>::type;
};

/// What `F` gives for an item `T`, followed by `Extra` arguments.
template <class F, class T, class... Extra>
using result_t = typename visible_result<F, T, Extra...>::type;

/// Whether `F` can be called so. If not, this is the compile error.
template <class F, class T, class... Extra>
inline constexpr bool check_call =
    !std::is_same_v<typename item_result<F, T, Extra...>::type, bad_call>;

SLUICE_DETAIL_MAY_CALL_HOST
template <class R, class F, class... Args>
SLUICE_FN R call_on_cpu(F& f, const Args&... args) {
  if constexpr (guards_division<F> && (std::is_scalar_v<Args> && ...)) {
    return static_cast<R>(short_circuit::evaluate(f, args...));
  } else {
    return static_cast<R>(f(args...));
  }
}

#if SLUICE_DETAIL_KERNELS
// __device__ alone, so that a host-only functor is an error and not just a warning.
template <class R, class F, class... Args>
__device__ __forceinline__ R call_on_gpu(F& f, const Args&... args) {
  return static_cast<R>(f(args...));
}
#endif

/// A user's function, for the processor of `Space`. Callers name the result type `R`, so that no
/// kernel's type depends on what host code believes about a __device__ lambda.
template <memory_space Space, class F>
struct callable {
  static_assert(Space != memory_space::host || !is_device_lambda<F>,
                "sluice: a __device__ lambda cannot run on host data; mark it SLUICE_FN instead.");
  static_assert(Space != memory_space::device || !std::is_pointer_v<F>,
                "sluice: a function pointer cannot run on device data; call the function from a "
                "SLUICE_FN lambda.");

  mutable function_t<F> f;  // Thrust accepts functors whose operator() is not const

  /// Passes the arguments as they are: for comparators and `op`s.
  template <class R, class... Args>
  SLUICE_FN R whole(const Args&... args) const {
    if constexpr (promotes_halves<F, Args...>) {
      return whole<R>(promoted(args)...);
    } else if constexpr (!accepts<F, Args...>) {
      static_assert(sizeof(whole_result<F, Args...>) != 0);
      __builtin_unreachable();
    } else if constexpr (Space == memory_space::host || SLUICE_DETAIL_KERNELS == 0) {
      return detail::call_on_cpu<R>(f, args...);
    } else {
#if SLUICE_DETAIL_KERNELS && defined(__CUDA_ARCH__)
      return detail::call_on_gpu<R>(f, args...);
#else
      ((void)args, ...);
      __builtin_unreachable();
#endif
    }
  }

  /// Passes an item, unpacked if the function needs that, and then `extra`.
  template <class R, class T, class... Extra>
  SLUICE_FN R on_item(const T& value, const Extra&... extra) const {
    if constexpr (unpacks<F, T, Extra...>) {
      return unpacked<R>(std::make_index_sequence<cuda::std::tuple_size_v<as_tuple_t<T>>>{}, value,
                         extra...);
    } else {
      return whole<R>(value, extra...);
    }
  }

 private:
  template <class T>
  SLUICE_FN static comparable_t<T> promoted(const T& value) {
    return value;
  }

  template <class R, std::size_t... Is, class T, class... Extra>
  SLUICE_FN R unpacked(std::index_sequence<Is...> /*elements*/, const T& value,
                       const Extra&... extra) const {
    return whole<R>(detail::element_of<Is>(value)..., extra...);
  }
};

/// A user's comparator or `op`, which gets both its arguments whole.
template <memory_space Space, class F, class Result>
struct binary_function {
  callable<Space, F> f;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN Result operator()(const T& a, const T& b) const {
    return f.template whole<Result>(a, b);
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
