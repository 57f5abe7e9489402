// Scans take our kernel, or cub::DeviceScan under `lowering::cub` if the op may see CUB's padding.
#pragma once

#include <cub/device/device_scan.cuh>
#include <sluice/backend/cuda/common/iterators.cuh>
#include <sluice/backend/cuda/scan/scan.cuh>
#include <sluice/base/convert.hpp>
#include <sluice/functional/op_traits.hpp>

namespace sluice::detail::inline SLUICE_ABI {

namespace gpu {

template <class Items, class Scan>
struct padded_term {
  Items items;
  extent length;
  Scan scan;

  SLUICE_FN typename Scan::total operator()(index_t position) const {
    return position < length.get() ? scan.term(items, position) : typename Scan::total{};
  }
};

template <class Total, writer Writer>
struct put_real {
  Writer out;
  extent length;

  __device__ void operator()(index_t position, const Total& value) const {
    if (position < length.get())
      out.put(position, detail::convert<typename Writer::value_type>(value));
  }
};

template <class Items, class Scan, writer Writer>
void scan_by_cub(execution& exec, const Items& items, const extent& length, const Scan& scan,
                 const Writer& out) {
  using total = typename Scan::total;
  gpu::call_cub(exec, "cub::DeviceScan", [&](void* temporary, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveScan(
        temporary, bytes, gpu::read_iterator<total>(padded_term<Items, Scan>{items, length, scan}),
        write_iterator<total, put_real<total, Writer>>{{out, length}}, scan.op, length.bound,
        exec.stream());
  });
}

}  // namespace gpu

template <gpu_execution Exec, dense_flow Flow, class Scan, writer Writer>
void scan_items(Exec& exec, const Flow& in, const Scan& scan, const Writer& out) {
  using total = typename Scan::total;
  using op = typename Scan::op_type;
  using carry = carry_t<op, total>;
  const scan_op<carry, op, decltype(scan.init)> carrying{scan.op, scan.init};
  if constexpr (Exec::is_placed && number<total> && builtin_for<op, total>) {
    if (exec.prefers_cub()) return gpu::scan_by_cub(exec, in.items, in.length, carrying, out);
  }
  gpu::scan(exec, in.items, in.length, carrying, out);
}

}  // namespace sluice::detail::inline SLUICE_ABI
