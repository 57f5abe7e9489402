// A pipeline behind a C interface, for Python's ctypes. The caller owns all the memory, so any
// array library can call it with no copy. above.py is the other half.
#include <dlpack/dlpack.h>

#include <cstdint>
#include <exception>
#include <sluice/interop/dlpack.hpp>
#include <string>

using namespace sluice;

namespace {

// No exception may cross into C. Gives null, or a message that lasts until the thread's next one.
template <class Work>
const char* message_of(const Work& work) noexcept {
  thread_local std::string message;
  try {
    work();
    return nullptr;
  } catch (const std::exception& error) {
    message = error.what();
    return message.c_str();
  }
}

auto positions_above(float threshold) { return where(_1 > threshold) | indices(); }

// A packed tensor of any rank as a vector, whose length is kept in `size`. Any other is unchanged.
DLTensor flattened(const DLTensor& tensor, std::int64_t& size) {
  size = 1;
  for (int axis = tensor.ndim - 1; axis >= 0; --axis) {
    const bool skips =
        tensor.strides != nullptr && tensor.shape[axis] > 1 && tensor.strides[axis] != size;
    if (skips && size != 0) return tensor;
    size *= tensor.shape[axis];
  }
  return {tensor.data, tensor.device, 1, tensor.dtype, &size, nullptr, tensor.byte_offset};
}

}  // namespace

extern "C" {

/// The host back end's "device" is the CPU, which must not be handed a GPU's pointers.
[[gnu::visibility("default")]] bool built_for_gpu() {
#if defined(SLUICE_BACKEND_HOST)
  return false;
#else
  return true;
#endif
}

/// Writes the positions of the values above `threshold` to `out`, and their number to `count`.
[[gnu::visibility("default")]] const char* above_on_device(const float* values, index_t size,
                                                           float threshold, index_t* out,
                                                           index_t room, index_t* count,
                                                           stream_t stream) {
  return message_of([&] {
    device_span(values, size) | on(stream) | positions_above(threshold) |
        into(device_span(out, room), count);
    sluice::sync(stream);  // throws what only the device could see, such as too little room
  });
}

/// The same for host memory, on the CPU's threads.
[[gnu::visibility("default")]] const char* above_on_host(const float* values, index_t size,
                                                         float threshold, index_t* out,
                                                         index_t room, index_t* count) {
  return message_of([&] {
    host_span(values, size) | positions_above(threshold) | into(host_span(out, room), count);
  });
}

/// The same for DLPack tensors. `values` is packed, or a matrix whose rows are strided.
[[gnu::visibility("default")]] const char* above_dlpack(const DLTensor* values, float threshold,
                                                        const DLTensor* out, const DLTensor* count,
                                                        stream_t stream) {
  return message_of([&] {
    std::int64_t size = 0;
    const DLTensor given = flattened(*values, size);
    if (given.device.device_type == kDLCPU) {
      const auto store =
          positions_above(threshold) | into(host_span<index_t>(*out), host_span<index_t>(*count));
      given.ndim == 2 ? host_matrix<float>(given) | store : host_span<float>(given) | store;
    } else {
      // [begin dlpack]
      const auto store = on(stream) | positions_above(threshold) |
                         into(device_span<index_t>(*out), device_span<index_t>(*count));
      given.ndim == 2 ? device_matrix<float>(given) | store : device_span<float>(given) | store;
      sluice::sync(stream);
      // [end dlpack]
    }
  });
}

}  // extern "C"
