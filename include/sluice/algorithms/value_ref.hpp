// Where one value lives: a length, or the result of a reduction.
#pragma once

#include <thrust/device_ptr.h>

#include <sluice/pipeline/adapt.hpp>
#include <sluice/runtime/scalar.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class T, memory_space Space>
struct value_ref {
  using element_type = T;
  static constexpr part_traits traits{.memory = Space, .in_place_safe = true};

  T* address;
  std::shared_ptr<device_cell> cell{};  // set for a scalar

  T* open_read(const execution& exec, const char* op) const {
    if (cell) exec.will_read(*cell, op);
    return address;
  }

  T* open_write(execution& exec, const char* op) const {
    exec.will_write(region_of(address, 1), op);
    return cell ? static_cast<T*>(exec.open_scalar(*cell, alignof(T), op)) : address;
  }
};

template <class T>
inline constexpr bool is_scalar = false;
template <class T>
inline constexpr bool is_scalar<scalar<T>> = true;

template <class T>
inline constexpr bool is_device_ptr = false;
template <class T>
inline constexpr bool is_device_ptr<thrust::device_ptr<T>> = true;

template <memory_space Space, class T>
value_ref<T, Space> ref_at(T* address, const char* op) {
  if (address == nullptr) raise({error_kind::size, op, "the pointer to the value is null"});
  return {address};
}

/// Takes a `scalar`, a pointer beside the data, or the first item of a container or span.
template <class Ref>
auto as_value_ref(Ref&& place, const char* op) {
  using plain = std::remove_cvref_t<Ref>;
  if constexpr (is_scalar<plain>) {
    static_assert(std::is_lvalue_reference_v<Ref>,
                  "sluice: this scalar is a temporary, and would be gone too soon; name it first.");
    using value = typename plain::value_type;
    using element =
        std::conditional_t<std::is_const_v<std::remove_reference_t<Ref>>, const value, value>;
    auto* address = static_cast<element*>(live_cell(access::state(place)).data());
    return value_ref<element, memory_space::device>{address, access::handle(place)};
  } else if constexpr (is_device_ptr<plain>) {
    return detail::ref_at<memory_space::device>(place.get(), op);
  } else if constexpr (std::is_pointer_v<plain>) {
    return detail::ref_at<memory_space::either>(place, op);
  } else if constexpr (adaptable<Ref>) {
    const auto range = detail::as_destination(std::forward<Ref>(place));
    static_assert(!range.has_length,
                  "sluice: one value cannot set a range's length; give a scalar or a pointer.");
    const auto memory = range.memory();
    if (memory.items == 0) raise({error_kind::size, op, "an empty range has no room for a value"});
    return detail::ref_at<memory.traits.memory>(memory.first, op);
  } else {
    static_assert(never<Ref>,
                  "sluice: this value must live beside the data; give a scalar<T> or a pointer.");
    return value_ref<index_t, memory_space::either>{};
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
