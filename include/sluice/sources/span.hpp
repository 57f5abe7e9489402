#pragma once

#include <thrust/device_ptr.h>
#include <cuda/std/span>
#include <span>

#include <sluice/algorithms/contiguous.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Another library's description of memory specialises this, with
/// `template <class T, memory_space Space> static std::span<T> view(const S&, const char* op)`.
template <class S>
struct span_adapter;

template <class S>
concept describes_span = requires { sizeof(span_adapter<S>); };

template <class S>
inline constexpr bool is_standard_span = false;
template <class T, std::size_t N>
inline constexpr bool is_standard_span<std::span<T, N>> = true;
template <class T, std::size_t N>
inline constexpr bool is_standard_span<cuda::std::span<T, N>> = true;

template <class S>
concept standard_span = is_standard_span<S>;

template <standard_span S>
struct span_adapter<S> {
  template <class T, memory_space Space>
  static std::span<T> view(const S& given, const char* /*op*/) {
    return std::span(given.data(), given.size());
  }
};

template <class T, memory_space Space>
class span_base : public memory_source<T, Space> {
 public:
  [[nodiscard]] SLUICE_FN T* data() const { return first; }
  [[nodiscard]] SLUICE_FN index_t size() const { return items; }
  SLUICE_FN T& operator[](index_t i) const { return first[i]; }

 protected:
  span_base(const char* op, T* data, index_t size)
      : memory_source<T, Space>{{}, data, checked_size(op, size)} {
    if (data == nullptr && size != 0) {
      raise({error_kind::size, op, "the pointer to {} items is null"}, size);
    }
  }

  template <describes_span S>
  span_base(const char* op, const S& given)
      : span_base(op, span_adapter<S>::template view<T, Space>(given, op), std::in_place) {}

 private:
  span_base(const char* op, std::span<T> given, std::in_place_t /*tag*/)
      : span_base(op, given.data(), std::ssize(given)) {}

  using memory_source<T, Space>::first;
  using memory_source<T, Space>::items;
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// `size` items of someone else's device memory. A source and a destination.
template <class T>
class device_span : public detail::span_base<T, detail::memory_space::device> {
 public:
  device_span(T* data, index_t size)
      : detail::span_base<T, detail::memory_space::device>("device_span", data, size) {}
  device_span(thrust::device_ptr<T> data, index_t size) : device_span(data.get(), size) {}

  /// From a `std::span`, a `cuda::std::span`, or with `<sluice/interop/dlpack.hpp>` a `DLTensor`.
  template <detail::describes_span S>
  explicit device_span(const S& given)
      : detail::span_base<T, detail::memory_space::device>("device_span", given) {}
};

template <detail::standard_span S>
device_span(const S&) -> device_span<typename S::element_type>;

/// `size` items of someone else's host memory. A source and a destination.
template <class T>
class host_span : public detail::span_base<T, detail::memory_space::host> {
 public:
  host_span(T* data, index_t size)
      : detail::span_base<T, detail::memory_space::host>("host_span", data, size) {}

  /// From a `std::span`, a `cuda::std::span`, or with `<sluice/interop/dlpack.hpp>` a `DLTensor`.
  template <detail::describes_span S>
  explicit host_span(const S& given)
      : detail::span_base<T, detail::memory_space::host>("host_span", given) {}
};

template <detail::standard_span S>
host_span(const S&) -> host_span<typename S::element_type>;

}  // namespace sluice::inline SLUICE_ABI
