// Where a context's scratch comes from: a user's allocator, or a memory resource of CCCL or RMM.
#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <sluice/base/config.hpp>

namespace sluice::detail::inline SLUICE_LIB {

// Moving is asked about last: for a context itself, that question would come back here.
template <class A>
concept stream_allocator = requires(A& a, void* block, std::size_t bytes, stream_t stream) {
  { a.allocate(bytes, stream) } -> std::convertible_to<void*>;
  a.deallocate(block, bytes, stream);
} && std::move_constructible<A>;

/// A user's allocator. Empty functions stand for Sluice's own pool.
struct any_allocator {
  std::function<void*(std::size_t, stream_t)> allocate;
  std::function<void(void*, std::size_t, stream_t)> deallocate;
};

template <stream_allocator A>
any_allocator erase_allocator(A allocator) {
  auto shared = std::make_shared<A>(std::move(allocator));
  return {[shared](std::size_t bytes, stream_t stream) { return shared->allocate(bytes, stream); },
          [shared](void* block, std::size_t bytes, stream_t stream) {
            shared->deallocate(block, bytes, stream);
          }};
}

/// The interface since CCCL 3.1.
template <class R>
concept stream_first_resource = requires(R& r, void* block, std::size_t size, stream_t stream) {
  { r.allocate(stream, size, size) } -> std::convertible_to<void*>;
  r.deallocate(stream, block, size, size);
};

/// The one before it.
template <class R>
concept stream_last_resource = requires(R& r, void* block, std::size_t size, stream_t stream) {
  { r.allocate_async(size, size, stream) } -> std::convertible_to<void*>;
  r.deallocate_async(block, size, size, stream);
};

template <class R>
concept memory_resource = (stream_first_resource<std::remove_cvref_t<R>> ||
                           stream_last_resource<std::remove_cvref_t<R>>) &&
                          !stream_allocator<std::remove_cvref_t<R>>;

/// A resource as an allocator. `R` is a reference for a borrowed one.
template <memory_resource R>
struct resource_allocator {
  static constexpr std::size_t alignment = 256;

  R resource;

  void* allocate(std::size_t bytes, stream_t stream) {
    if constexpr (stream_first_resource<R>) {
      return resource.allocate(stream, bytes, alignment);
    } else {
      return resource.allocate_async(bytes, alignment, stream);
    }
  }

  void deallocate(void* block, std::size_t bytes, stream_t stream) {
    if constexpr (stream_first_resource<R>) {
      resource.deallocate(stream, block, bytes, alignment);
    } else {
      resource.deallocate_async(block, bytes, alignment, stream);
    }
  }
};

/// Borrows an lvalue. A const one cannot allocate, so it is copied, which suits a `resource_ref`.
template <memory_resource R>
auto as_allocator(R&& resource) {
  using held =
      std::conditional_t<std::is_const_v<std::remove_reference_t<R>>, std::remove_cvref_t<R>, R>;
  return resource_allocator<held>{std::forward<R>(resource)};
}

}  // namespace sluice::detail::inline SLUICE_LIB
