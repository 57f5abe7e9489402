// Reads and writes through an iterator that is more than a pointer.
#pragma once

#include <iterator>
#include <sluice/base/convert.hpp>
#include <sluice/base/value_types.hpp>
#include <sluice/flow/reader.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class Iterator, class T>
struct iterator_reader {
  static constexpr bool numbers_afresh = true;
  Iterator first;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<T> operator()(index_t position) const {
    const auto offset = static_cast<std::iter_difference_t<Iterator>>(position);
    return {static_cast<T>(*(first + offset)), position, position};
  }
};

/// With `Converts` false the iterator takes items as they are, as one that transforms them must.
template <class Iterator, class T, bool Converts>
struct iterator_writer {
  using value_type = T;

  Iterator first;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class Value>
  SLUICE_FN void put(index_t position, const Value& value) const {
    const Iterator at = first + static_cast<std::iter_difference_t<Iterator>>(position);
    if constexpr (Converts) {
      *at = detail::convert<T>(value);
    } else {
      *at = value;
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
