// Items, and the functions that give the item at a position.
#pragma once

#include <cuda/std/utility>
#include <sluice/base/record_access.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class T>
struct item {
  using value_type = T;

  T value;
  index_t origin;    // in the source
  index_t position;  // in the current flow, before its filters
};

/// Gives the item at a position. Each thread works on its own copy, so a reader may keep a hint
/// from one call to the next; CUB's iterators get a fresh copy for every call.
template <class R>
concept reader = requires(const R& read, index_t position) { read(position).origin; };

template <reader R>
using read_t = typename decltype(cuda::std::declval<const R&>()(index_t{}))::value_type;

/// A reader that gives every item its position as its origin, and says so.
template <class R>
concept origin_is_position = R::numbers_afresh;

template <class T>
struct pointer_reader {
  static constexpr bool numbers_afresh = true;
  const T* data;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<T> operator()(index_t position) const {
    return {detail::load_element(data, position), position, position};
  }
};

template <class R>
inline constexpr bool is_pointer_reader = false;
template <class T>
inline constexpr bool is_pointer_reader<pointer_reader<T>> = true;

/// Gives tuples of the items of plain arrays. `columns()` is a tuple of pointers to those.
template <class R>
concept reads_columns = requires(const R& read) { read.columns(); };

/// `wrapped()` is the reader of its main input, which it reads at or next to the same position.
template <class R>
concept wraps_reader = requires(const R& read) { read.wrapped(); };

struct position_reader {
  static constexpr bool numbers_afresh = true;

  SLUICE_FN item<index_t> operator()(index_t position) const {
    return {position, position, position};
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
