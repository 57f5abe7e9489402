// Steps that several operators use.
#pragma once

#include <sluice/base/convert.hpp>
#include <sluice/flow/flow.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Element `I` of a tuple.
template <std::size_t I>
struct element_step : step {
  SLUICE_DETAIL_MAY_CALL_HOST
  template <tuple_value T>
  SLUICE_FN cuda::std::tuple_element_t<I, T> operator()(const T& value) const {
    return cuda::std::get<I>(value);
  }
};

template <class To>
struct cast_step : step {
  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN To operator()(const T& value) const {
    return detail::convert<To>(value);
  }
};

/// The items as `To`. A flow that has that type gains no step, so plain memory stays plain.
template <class To, any_flow Flow>
auto cast_items(Flow in) {
  if constexpr (std::is_same_v<To, typename Flow::value_type>) {
    in.bounds = {};
    return in;
  } else {
    return in.map(cast_step<To>{});
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
