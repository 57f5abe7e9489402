// `materialize`, for a stage that only chooses and moves items, as a sort of rows does.
#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/materialize.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Takes the position of a chosen item, and takes that item through the later steps to the sink.
template <reader Items, class Steps, writer Sink>
struct picking_writer {
  using value_type = index_t;

  Items items;
  Steps steps;
  Sink to;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN void put(index_t position, index_t chosen) const {
    put_fetched(position, fetch(chosen));
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN item<read_t<Items>> fetch(index_t chosen) const { return items(chosen); }

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN void put_fetched(index_t position, item<read_t<Items>> picked) const {
    picked.position = position;
    to.put(position, steps.replay(picked).value);
  }
};

template <reader Items, class Steps, writer Writer>
SLUICE_FN bounded_writer<picking_writer<Items, Steps, shifted_writer<Writer>>> unchecked(
    const picking_writer<Items, Steps, sink<Writer>>& out) {
  const index_t first = out.to.limits.first();
  return {{out.items, out.steps, {out.to.out, first}}, out.to.limits.capacity - first};
}

/// The `length` items of `in` whose positions, which fit in 32 bits, `write(writer)` puts. As for
/// `materialize`, `write` may be called later.
template <bool Sized, any_execution Exec, dense_flow Flow, any_demand Later, class Write>
auto materialize_picks(Exec& exec, const Flow& in, const extent& length, const Later& /*later*/,
                       const Write& write) {
  if constexpr (Later::feeds_sink) {
    auto produce = [&exec, write, items = in.items, length](const auto& pending, const auto& to) {
      using out = picking_writer<typename Flow::items_type, decltype(pending.steps),
                                 sink<decltype(to.out)>>;
      write(out{items, pending.steps, to});
      detail::finish_later(exec, to.limits, length);
    };
    using read = deferred_reader<typename Flow::value_type, decltype(produce)>;
    return in.template with_reader<Sized>(read{produce}, length, in.bounds);
  } else {
    auto* positions = exec.template temporary<std::uint32_t>(length.bound);
    write(pointer_writer<std::uint32_t>{positions});
    return detail::pick_items<Sized>(in, listed_position<const std::uint32_t*>{positions}, length);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
