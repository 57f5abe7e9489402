// How a stage that stores its results writes them straight to the terminal's destination.
//
// If its demand `feeds_sink`, the stage launches nothing yet, and gives a deferred flow. The later
// stages, all elementwise, fuse their steps onto that as usual. `store` then hands those steps and
// the terminal's sink back to the stage.
#pragma once

#include <sluice/backend/for_each.hpp>
#include <sluice/backend/select.hpp>
#include <sluice/flow/demand.hpp>
#include <sluice/flow/stretch.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// `produce(pending, sink)` does the stage's work, where `pending` is the flow's `fused` items.
template <class T, class Produce>
struct deferred_reader {
  Produce produce;

  item<T> operator()(index_t position) const;  // only names the type: nothing can be read yet
};

/// What a terminal that `has_sink` does with its flow. Finishes the sink.
template <any_execution Exec, any_flow Flow, writer Writer>
void store([[maybe_unused]] Exec& exec, const Flow& in, const sink<Writer>& to) {
  if constexpr (requires { in.items.read.produce; }) {
    in.items.read.produce(in.items, to);
  } else {
    store_items(exec, in, to);
  }
}

/// For a sink whose items a primitive has put one by one.
template <any_execution Exec>
void finish_later(Exec& exec, const sink_limits& limits, const extent& length) {
  if (limits.length) single_task(exec, finish_sink{limits, length});
}

/// Puts each item `first` positions further on.
template <writer Writer>
struct shifted_writer {
  using value_type = typename Writer::value_type;
  Writer out;
  index_t first;

  template <class Value>
  SLUICE_FN void put(index_t position, const Value& value) const {
    out.put(first + position, value);
  }
};

/// Takes a stage's results through the later steps to the terminal's sink.
template <class T, reader Origins, class Steps, writer Sink>
struct fused_writer {
  using value_type = T;
  Origins origins;
  Steps steps;
  Sink to;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN void put(index_t position, const T& value) const {
    to.put(position, steps.replay(item<T>{value, origins(position).origin, position}).value);
  }
};

template <class T, reader Origins, class Steps, writer Writer>
SLUICE_FN bounded_writer<fused_writer<T, Origins, Steps, shifted_writer<Writer>>> unchecked(
    const fused_writer<T, Origins, Steps, sink<Writer>>& out) {
  const index_t first = out.to.limits.first();
  return {{out.origins, out.steps, {out.to.out, first}}, out.to.limits.capacity - first};
}

template <class T, reader Origins, class Steps, writer Writer>
SLUICE_FN auto stretch_from(const fused_writer<T, Origins, Steps, shifted_writer<Writer>>& out,
                            index_t position) {
  const index_t first = out.to.first;
  const auto inner = stretch_from(out.to.out, first + position);
  return stretch<fused_writer<T, Origins, Steps, shifted_writer<decltype(inner.access)>>>{
      {out.origins, out.steps, {inner.access, first}}, inner.end - first};
}

/// Stored values, with the origins that `origins` reads.
template <class T, reader Origins>
struct stored_reader {
  const T* values;
  Origins origins;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<T> operator()(index_t position) const {
    return {values[position], origins(position).origin, position};
  }
};

/// The flow of the values `T` that `write(writer)` puts, one at each position of `like`, whose
/// origins they keep. `write` may be called after this returns, so it must capture flows by value.
template <class T, any_execution Exec, dense_flow Flow, any_demand Later, class Write>
auto materialize(Exec& exec, const Flow& like, const Later& /*later*/, const Write& write) {
  constexpr bool reads_origins = Later::origins && !origin_is_position<typename Flow::reader_type>;
  std::conditional_t<reads_origins, typename Flow::reader_type, position_reader> origins = [&] {
    if constexpr (reads_origins) {
      return like.items.read;
    } else {
      return position_reader{};
    }
  }();
  const auto reading = [&](const auto& read) {
    return like.template with_reader<Flow::sized>(read, like.length);
  };
  if constexpr (Later::feeds_sink) {
    auto produce = [&exec, write, origins, length = like.length](const auto& pending,
                                                                 const auto& to) {
      using out =
          fused_writer<T, decltype(origins), decltype(pending.steps), sink<decltype(to.out)>>;
      write(out{origins, pending.steps, to});
      detail::finish_later(exec, to.limits, length);
    };
    return reading(deferred_reader<T, decltype(produce)>{produce});
  } else {
    T* values = exec.template temporary<T>(like.length.bound);
    write(temporary_writer<T>{values});
    if constexpr (reads_origins) {
      return reading(stored_reader<T, decltype(origins)>{values, origins});
    } else {
      return reading(pointer_reader<T>{values});
    }
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
