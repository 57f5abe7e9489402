// The ways in which a sort holds a rank's items. Each has:
//   take(exec, arrays, room)  gets its memory from `output_arrays`
//   each(f, others...)        calls f on each of its pointers, beside that of each other one
//   read()                    gives a reader of the items
//   put(item)                 stores an item at its position
//   fill(exec, flow, limits)  stores a flow, in such a way that a radix sort can write directly
#pragma once

#include <sluice/algorithms/common_steps.hpp>
#include <sluice/algorithms/pairs.hpp>
#include <sluice/interop/mpi/move.hpp>
#include <sluice/sources/zip.hpp>
#include <sluice/stages/with_indices.hpp>

namespace sluice::detail::inline SLUICE_ABI::mpi {

template <class T>
struct value_array {
  T* values;

  template <class Arrays>
  static value_array take(execution& /*exec*/, Arrays& arrays, index_t room) {
    return {arrays.template values<T>({room})};
  }

  template <class F, class... Others>
  void each(const F& f, const Others&... others) {
    f(values, others.values...);
  }

  [[nodiscard]] SLUICE_FN pointer_reader<T> read() const { return {values}; }
  SLUICE_FN void put(const item<T>& in) const {
    temporary_writer<T>{values}.put(in.position, in.value);
  }

  template <any_execution Exec, dense_flow Flow>
  void fill(Exec& exec, const Flow& in, const sink_limits& limits) const {
    using out = std::conditional_t<light_value<T>, pointer_writer<T>, temporary_writer<T>>;
    detail::store(exec, in, detail::make_sink(out{values}, limits));
  }
};

template <class T>
struct arrays_with_origins {
  using value_type = cuda::std::tuple<index_t, T>;

  T* values;
  index_t* origins;

  template <class Arrays>
  static arrays_with_origins take(execution& exec, Arrays& /*arrays*/, index_t room) {
    return {exec.temporary<T>(room), exec.temporary<index_t>(room)};
  }

  template <class F, class... Others>
  void each(const F& f, const Others&... others) {
    f(values, others.values...);
    f(origins, others.origins...);
  }

  [[nodiscard]] SLUICE_FN stored_reader<T, origin_reader> read() const {
    return {values, {origins}};
  }
  SLUICE_FN void put(const item<T>& in) const {
    origins[in.position] = in.origin;
    temporary_writer<T>{values}.put(in.position, in.value);
  }
  /// As a writer.
  SLUICE_FN void put(index_t position, const value_type& in) const {
    origins[position] = cuda::std::get<0>(in);
    temporary_writer<T>{values}.put(position, cuda::std::get<1>(in));
  }

  template <any_execution Exec, dense_flow Flow>
  void fill(Exec& exec, const Flow& in, const sink_limits& limits) const {
    detail::store(exec, in.map(with_origin_step{}), detail::make_sink(*this, limits));
  }
};

/// Keys and their values, apart, as a radix sort and a `zip` have them.
template <class A, class B>
struct pair_arrays {
  A* firsts;
  B* seconds;

  template <class Arrays>
  static pair_arrays take(execution& /*exec*/, Arrays& arrays, index_t room) {
    const auto [first, second] = arrays.template pairs<A, B>({room});
    return {first, second};
  }

  template <class F, class... Others>
  void each(const F& f, const Others&... others) {
    f(firsts, others.firsts...);
    f(seconds, others.seconds...);
  }

  [[nodiscard]] SLUICE_FN keyed_reader<pointer_reader<A>, pointer_reader<B>> read() const {
    return {{firsts}, {seconds}};
  }
  SLUICE_FN void put(const item<cuda::std::tuple<A, B>>& in) const {
    firsts[in.position] = cuda::std::get<0>(in.value);
    seconds[in.position] = cuda::std::get<1>(in.value);
  }

  template <any_execution Exec, dense_flow Flow>
  void fill(Exec& exec, const Flow& in, const sink_limits& limits) const {
    using out = zip_writer<pointer_writer<A>, pointer_writer<B>>;
    const out columns{{pointer_writer<A>{firsts}, pointer_writer<B>{seconds}}};
    detail::store(exec, in, detail::make_sink(columns, limits));
  }
};

template <class T, class Key, bool UsesOrigins>
struct part_layout : std::conditional<UsesOrigins, arrays_with_origins<T>, value_array<T>> {};
template <light_value A, light_value B, std::size_t I>
struct part_layout<cuda::std::tuple<A, B>, element_step<I>, false>
    : std::type_identity<pair_arrays<A, B>> {};

/// For items `T` that are sorted by the step `Key`.
template <class T, class Key, bool UsesOrigins>
using part_arrays = typename part_layout<T, Key, UsesOrigins>::type;

}  // namespace sluice::detail::inline SLUICE_ABI::mpi
