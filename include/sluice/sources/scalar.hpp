// A scalar as a source and a destination: a range of one item.
#pragma once

#include <sluice/algorithms/contiguous.hpp>
#include <sluice/algorithms/scalar_expression.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// `R` is a reference for a borrowed scalar.
template <class R>
struct scalar_source : source_tag {
  using value_type = typename std::remove_cvref_t<R>::value_type;
  static constexpr part_traits traits{.memory = memory_space::device,
                                      .owns = !std::is_lvalue_reference_v<R>,
                                      .in_place_safe = true};
  static constexpr bool writable = !std::is_const_v<std::remove_reference_t<R>>;
  static constexpr bool has_length = false;

  value_ref<value_type, memory_space::device> place;

  template <any_execution Exec>
  auto open(Exec& exec, const read_demand& wanted) const {
    return memory_source<value_type, memory_space::device>{{}, place.open_read(exec, "scalar"), 1}
        .open(exec, wanted);
  }

  auto open_sink(execution& exec, const char* op) const {
    return detail::make_sink(pointer_writer<value_type>{place.open_write(exec, op)},
                             room_for(1, exec.reporter(overflow(op))));
  }
};

template <class T>
struct source_adapter<scalar<T>> {
  template <class R>
  static scalar_source<R> adapt(R&& given) {
    return {{}, {static_cast<T*>(live_cell(access::state(given)).data()), access::handle(given)}};
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
