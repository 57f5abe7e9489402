#pragma once

#include <thrust/device_ptr.h>

#include <memory>
#include <sluice/algorithms/store.hpp>
#include <sluice/pipeline/pipe.hpp>
#include <sluice/runtime/buffer.hpp>
#include <sluice/runtime/padding.hpp>
#include <sluice/sources/vector.hpp>
#include <vector>

namespace sluice::detail::inline SLUICE_ABI {

template <class T>
sink<pointer_writer<T>> exact_sink(T* data, index_t items) {
  return {{data}, room_for(items)};
}

/// The items in scratch, for a container that the primitives cannot write.
template <class T, any_execution Exec, any_flow Flow>
std::pair<T*, index_t> stage_items(Exec& exec, const Flow& in) {
  std::pair<T*, index_t> staged{};
  detail::store_exactly(exec, in, [&](index_t items) {
    staged = {zeroed_if_padded<T>(exec, items), items};
    return detail::exact_sink(staged.first, items);
  });
  return staged;
}

/// Each `fill` gives the container, whose items are there after the next synchronization.
template <known_vector V, any_execution Exec, any_flow Flow>
V fill(std::type_identity<V> /*container*/, Exec& exec, const Flow& in) {
  using value = typename V::value_type;
  constexpr memory_space target = space_of_vector<V>;
  constexpr bool resizable = contiguous_vector<V> && std::default_initializable<value>;
  if constexpr (resizable && (target == Exec::memory || target == memory_space::either)) {
    V result;
    detail::store_exactly(exec, in, [&](index_t items) {
      // Not resize(), for which Thrust would compile a copy that never runs.
      if (exec.is_live()) result = V(static_cast<std::size_t>(items));
      return detail::exact_sink(thrust::raw_pointer_cast(result.data()), items);
    });
    return result;
  } else {
    const auto [data, items] = detail::stage_items<value>(exec, in);
    const auto size = static_cast<std::size_t>(exec.is_live() ? items : 0);
    if constexpr (Exec::memory == memory_space::host) {
      return V(data, data + size);
    } else if constexpr (target != memory_space::host) {
      exec.wait();
      return V(thrust::device_pointer_cast(data), thrust::device_pointer_cast(data + size));
    } else if constexpr (resizable) {
      V result(size);
      exec.copy_bytes(result.data(), data, size * sizeof(value));
      return result;
    } else {
      std::vector<std::byte> bytes((size + 1) * sizeof(value));  // one more, to align in
      void* start = bytes.data();
      std::size_t room = bytes.size();
      auto* copy = static_cast<value*>(std::align(alignof(value), 0, start, room));
      exec.copy_bytes(copy, data, size * sizeof(value));
      exec.wait();
      return V(copy, copy + size);
    }
  }
}

template <class T, any_execution Exec, any_flow Flow>
buffer<T> fill(std::type_identity<buffer<T>> /*container*/, Exec& exec, const Flow& in) {
  if constexpr (Exec::memory == memory_space::host) {
    const auto [data, items] = detail::stage_items<T>(exec, in);
    if (!exec.is_live()) return {};
    exec.wait();
    buffer<T> result(items);
    access::state(result)->upload(data, sizeof(T));
    return result;
  } else {
    std::unique_ptr<buffer_state> state;
    detail::store_exactly(exec, in, [&](index_t items) {
      if (!exec.is_live()) return detail::exact_sink(static_cast<T*>(nullptr), items);
      state = std::make_unique<buffer_state>(items, sizeof(T), alignof(T), exec.stream());
      auto to = detail::exact_sink(static_cast<T*>(state->data()), items);
      to.limits.length = length_ref(static_cast<index_t*>(state->length().data()));
      to.limits.host_length = state->host_length();
      return to;
    });
    return access::adopt<buffer<T>>(std::move(state));
  }
}

template <class C>
concept fillable = known_vector<C> || is_buffer<C>;

template <class C>
struct whole_type {
  template <class Item>
  using type = C;
};

template <template <class...> class C>
struct deduced_type {
  template <class Item>
  using type = C<Item>;
};

template <class Naming>
struct to_terminal : terminal_tag {
  static constexpr const char* name = "to";
  static constexpr part_traits traits{};
  static constexpr bool synchronizes = true;
  static constexpr bool has_sink = true;

  template <any_execution Exec, any_pipeline Pipeline>
  auto launch(Exec& exec, const Pipeline& items) const {
    const auto in = items.template open_for<to_terminal>(exec);
    using container = typename Naming::template type<typename decltype(in)::value_type>;
    static_assert(fillable<container>,
                  "sluice: to<...>() makes a std::vector, a Thrust vector or a buffer; make one of "
                  "those, and build the other container from it.");
    const auto checked = detail::checked_for<typename container::value_type>(exec, name, in);
    return [result = detail::fill(std::type_identity<container>{}, exec, checked)]() mutable {
      return std::move(result);
    };
  }
};

template <fillable C>
struct result_adapter<C> {
  template <source Source>
  static C from(const Source& items) {
    return detail::execute(detail::as_pipeline(items), to_terminal<whole_type<C>>{});
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Waits, and gives the items in a container of just their number, as in `to<std::vector>()`.
template <template <class...> class Container>
[[nodiscard]] auto to() {
  return detail::make_closure(detail::to_terminal<detail::deduced_type<Container>>{});
}

/// The same with the item type named, as in `to<std::vector<int>>()`.
template <class Container>
[[nodiscard]] auto to() {
  return detail::make_closure(detail::to_terminal<detail::whole_type<Container>>{});
}

}  // namespace sluice::inline SLUICE_ABI
