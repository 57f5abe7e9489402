// One element of each tuple, read as directly as the flow allows.
#pragma once

#include <sluice/algorithms/common_steps.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class R>
inline constexpr bool is_fused = false;
template <class Reader, class Steps, class T>
inline constexpr bool is_fused<fused<Reader, Steps, T>> = true;

/// `part<I>()` is the reader of element `I` of its tuples.
template <class R>
concept reads_parts = requires(const R& read) { read.template part<0>(); };

/// Element `I` of each tuple, for a primitive that reads no origins. A plain array stays plain, so
/// that a kernel can copy it in bulk.
template <std::size_t I, dense_flow Flow>
auto column_of(const Flow& tuples) {
  if constexpr (reads_parts<typename Flow::reader_type> &&
                std::is_same_v<typename Flow::items_type::steps_type, no_steps>) {
    auto part = tuples.items.read.template part<I>();
    if constexpr (is_fused<decltype(part)>) {
      return flow<decltype(part), Flow::sized, Flow::dimensions, false>{part, tuples.length, {}};
    } else {
      return tuples.template with_reader<Flow::sized>(part, tuples.length);
    }
  } else {
    return tuples.map(element_step<I>{});
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
