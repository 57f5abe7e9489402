// The leaf of a placeholder expression that reads a value on the device.
#pragma once

#include <sluice/functional/short_circuit.hpp>

namespace sluice::detail::inline SLUICE_LIB {

struct scalar_operand_tag {
  friend constexpr bool find_scalar_operand(const void* /*part*/) { return true; }
};

/// Whether one stands anywhere among the template arguments of `Part`. Argument-dependent look-up
/// does the search, so no operator has to declare its functions.
template <class Part>
concept has_scalar_operand = requires(const Part* part) { find_scalar_operand(part); };

template <class T>
struct scalar_operand : scalar_operand_tag {
  const T* address;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class... Args>
  [[nodiscard]] SLUICE_FN decltype(auto) eval(const Args&... /*args*/) const {
    if constexpr ((short_circuit::is_lazy<Args> || ...)) {
      return short_circuit::lazy<short_circuit::constant<T>>{{*address}};
    } else {
      return *address;  // an lvalue, as Thrust's >> needs
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_LIB
