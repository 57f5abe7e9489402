// Thrust's vectors, std::vector and other libraries' device containers, as sources and
// destinations.
#pragma once

#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/universal_vector.h>
#include <sluice/sources/device_container.hpp>

#include <sluice/algorithms/contiguous.hpp>
#include <sluice/pipeline/adapt.hpp>
#include <vector>

namespace sluice::detail::inline SLUICE_ABI {

template <memory_space Space>
using space_constant = std::integral_constant<memory_space, Space>;

// Overloads, so that classes derived from these vectors are found too.
template <class T, class Allocator>
space_constant<memory_space::device> vector_space(const thrust::device_vector<T, Allocator>*);
template <class T, class Allocator>
space_constant<memory_space::host> vector_space(const thrust::host_vector<T, Allocator>*);
template <class T>
space_constant<memory_space::either> vector_space(const thrust::universal_vector<T>*);
template <class T, class Allocator>
space_constant<memory_space::host> vector_space(const std::vector<T, Allocator>*);

template <class V>
concept known_vector = requires(const V* vector) { detail::vector_space(vector); };

/// All but `std::vector<bool>`.
template <class V>
concept contiguous_vector = known_vector<V> && requires(V& vector) { vector.data(); };

template <known_vector V>
inline constexpr memory_space space_of_vector =
    decltype(detail::vector_space(std::declval<const V*>()))::value;

/// `R` is a reference for a borrowed vector.
template <class R, memory_space Space>
struct vector_source : source_tag {
  using element_type =
      std::remove_pointer_t<decltype(thrust::raw_pointer_cast(std::declval<R&>().data()))>;
  static constexpr part_traits traits{
      .memory = Space, .owns = !std::is_lvalue_reference_v<R>, .in_place_safe = true};
  static constexpr bool writable = !std::is_const_v<element_type>;
  static constexpr bool has_length = false;

  holder_t<R> vector;

  [[nodiscard]] auto memory() const {
    return memory_source<element_type, Space>{
        {}, thrust::raw_pointer_cast(vector->data()), static_cast<index_t>(vector->size())};
  }

  template <any_execution Exec>
  auto open(Exec& exec, const read_demand& wanted) const {
    return memory().open(exec, wanted);
  }

  auto open_sink(execution& exec, const char* op) const { return memory().open_sink(exec, op); }
};

template <contiguous_vector V>
struct source_adapter<V> {
  template <class R>
  static vector_source<R, space_of_vector<V>> adapt(R&& vector) {
    return {{}, detail::hold(std::forward<R>(vector))};
  }
};

template <device_container V>
  requires(!contiguous_vector<V>)
struct source_adapter<V> {
  template <class R>
  static vector_source<R, memory_space::device> adapt(R&& container) {
    return {{}, detail::hold(std::forward<R>(container))};
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
