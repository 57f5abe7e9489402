// Other libraries' contiguous containers in device memory, known by their shape or by an opt-in.
#pragma once

#include <sluice/base/config.hpp>
#include <type_traits>

#if __has_include(<cuda/buffer>) && !defined(SLUICE_BACKEND_HOST)
#include <cuda/memory_resource>
#endif

namespace sluice {

/// Set this for a container of your own whose `data()` points to `size()` items on the device.
template <class Container>
inline constexpr bool enable_device_range = false;

}  // namespace sluice

namespace sluice::detail::inline SLUICE_ABI {

/// `rmm::device_uvector`, whose namespace has a version in its name and so cannot be declared here.
template <class V>
concept rmm_vector = requires(const V& vector) {
  vector.element_ptr(0);
  &V::front_element;
};

#if __has_include(<cuda/buffer>) && !defined(SLUICE_BACKEND_HOST)
template <class V>
concept device_only_buffer = requires { typename V::properties_list; } &&
                             !V::properties_list::has_property(cuda::mr::host_accessible{});
#else
template <class V>
concept device_only_buffer = false;
#endif

template <class V>
concept device_container =
    enable_device_range<std::remove_cv_t<V>> || rmm_vector<V> || device_only_buffer<V>;

}  // namespace sluice::detail::inline SLUICE_ABI
