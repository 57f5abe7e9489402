// Stores an unfiltered flow whose length the host knows, through CUB.
#pragma once

#include <cub/device/device_for.cuh>
#include <cub/device/device_transform.cuh>
#include <sluice/core/config.hpp>
#include <sluice/core/flow.hpp>
#include <sluice/core/sink.hpp>
#include <sluice/cuda/launch.cuh>
#include <type_traits>

namespace sluice::detail::inline SLUICE_ABI::gpu {

/// From numbers in memory to memory, with no use of positions: what cub::DeviceTransform does.
template <class Items, class Writer>
concept plain_transform =
    is_pointer_reader<typename Items::reader_type> && is_pointer_writer<Writer> &&
    std::is_arithmetic_v<read_t<typename Items::reader_type>> && !Items::steps_type::reads_place;

template <class Steps, class In, class Out>
struct transform_value {
  Steps steps;

  SLUICE_FN Out operator()(const In& value) const {
    return detail::convert<Out>(steps.replay(item<In>{value, 0, 0}).value);
  }
};

template <class Items, writer Writer>
struct store_position {
  Items items;
  Writer out;

  __device__ void operator()(index_t position) const { out.put(position, items(position).value); }
};

/// The sink must not append.
template <class Items, writer Writer>
void store_by_cub(run_base& run, const Items& items, index_t n, const sink<Writer>& to) {
  constexpr const char* name =
      plain_transform<Items, Writer> ? "cub::DeviceTransform" : "cub::DeviceFor";
  run.note_call(name);
  if (run.planning()) return;
  if (const index_t fitting = lesser(n, to.limits.capacity); fitting > 0) {
    if constexpr (plain_transform<Items, Writer>) {
      const transform_value<typename Items::steps_type, read_t<typename Items::reader_type>,
                            typename Writer::value_type>
          op{items.steps};
      run_base::check(
          cub::DeviceTransform::Transform(items.read.data, to.out.data, fitting, op, run.stream()),
          name);
    } else {
      run_base::check(
          cub::DeviceFor::Bulk(fitting, store_position<Items, Writer>{items, to.out}, run.stream()),
          name);
    }
  }
  if (to.limits.length || n > to.limits.capacity) launch_once(run, finish_sink{to.limits, {n}});
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu
