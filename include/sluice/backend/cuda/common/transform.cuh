// Stores an unfiltered flow: through CUB if the host knows its length and it is long.
#pragma once

#include <cub/device/device_for.cuh>
#include <cub/device/device_transform.cuh>
#include <sluice/backend/cuda/common/for_each.cuh>
#include <sluice/backend/cuda/common/transpose.cuh>
#include <sluice/base/convert.hpp>
#include <sluice/flow/sink.hpp>

namespace sluice::detail::inline SLUICE_ABI::gpu {

template <class R>
concept reads_numbers = (is_pointer_reader<R> && number<read_t<R>>) ||
                        (reads_columns<R> && all_arithmetic<read_t<R>> &&
                         sizeof(read_t<R>) <= tuning::largest_transformed_item);

/// From numbers in memory to memory, with no use of positions: what cub::DeviceTransform does.
template <class Items, class Writer>
concept plain_transform = reads_numbers<typename Items::reader_type> && is_pointer_writer<Writer> &&
                          !Items::steps_type::reads_place;

template <reads_numbers Reader>
auto columns_of(const Reader& read) {
  if constexpr (reads_columns<Reader>) {
    return read.columns();
  } else {
    return cuda::std::make_tuple(read.data);
  }
}

template <class Steps, class In, class Out>
struct transform_value {
  Steps steps;

  template <class... Numbers>
  SLUICE_FN Out operator()(const Numbers&... numbers) const {
    return detail::convert<Out>(steps.replay(item<In>{In(numbers...), 0, 0}).value);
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
void store_by_cub(execution& exec, const Items& items, index_t n, const sink<Writer>& to) {
  constexpr const char* name =
      plain_transform<Items, Writer> ? "cub::DeviceTransform" : "cub::DeviceFor";
  exec.note_call(name);
  if (exec.planning()) return;
  if (const index_t fitting = min_index(n, to.limits.capacity); fitting > 0) {
    if constexpr (plain_transform<Items, Writer>) {
      const transform_value<typename Items::steps_type, read_t<typename Items::reader_type>,
                            typename Writer::value_type>
          op{items.steps};
      execution::check(cub::DeviceTransform::Transform(gpu::columns_of(items.read), to.out.data,
                                                       fitting, op, exec.stream()),
                       name);
    } else {
      execution::check(cub::DeviceFor::Bulk(fitting, store_position<Items, Writer>{items, to.out},
                                            exec.stream()),
                       name);
    }
  }
  if (to.limits.length || n > to.limits.capacity) launch_once(exec, finish_sink{to.limits, {n}});
}

}  // namespace sluice::detail::inline SLUICE_ABI::gpu

namespace sluice::detail::inline SLUICE_ABI {

template <gpu_execution Exec, dense_flow Flow, writer Writer>
void store_items(Exec& exec, const Flow& in, const sink<Writer>& to) {
  using items = typename Flow::items_type;
  if constexpr (Flow::sized) {
    const bool is_long =
        in.length.bound >= gpu::tuning::transform_items || exec.treats_inputs_as_long();
    if (to.limits.start == nullptr &&
        (exec.prefers_cub() || (gpu::plain_transform<items, Writer> && is_long))) {
      gpu::store_by_cub(exec, in.items, in.length.bound, to);
      return;
    }
    if (gpu::try_transpose(exec, in.items, in.length.bound, to)) return;
  }
  // As a reader, the steps' own loads also come before the first store.
  gpu::for_each(exec, fused<items>{in.items, {}}, in.length, store_at_position<Writer>{to});
}

}  // namespace sluice::detail::inline SLUICE_ABI
