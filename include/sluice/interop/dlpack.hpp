// Spans and matrices over a `DLTensor`. They borrow its memory, and know nothing of its stream.
#pragma once

#include <cstdint>
#include <sluice/sluice.hpp>
#include <string>

// Any copy of DLPack's header will do, such as PyTorch's <ATen/dlpack.h>.
#if __has_include(<dlpack/dlpack.h>)
#include <dlpack/dlpack.h>
#endif

namespace sluice::detail::inline SLUICE_ABI {
namespace dlpack {

template <class S>
concept tensor = requires(const S& given) {
  given.device.device_type;
  given.dtype.lanes;
  given.byte_offset;
};

// The numbers are DLPack's binary interface. Older headers lack names for some.
enum type_code : std::uint8_t {
  int_code = 0,
  uint_code = 1,
  float_code = 2,
  bfloat_code = 4,
  bool_code = 6
};
enum device_code : std::uint8_t { cpu = 1, cuda_device = 2, cuda_pinned = 3, cuda_managed = 13 };

template <number T>
constexpr type_code code_of() {
  if (std::is_same_v<T, bool>) return bool_code;
  if (std::is_same_v<T, __nv_bfloat16>) return bfloat_code;
  if (floating<T>) return float_code;
  return std::is_signed_v<T> ? int_code : uint_code;
}

inline std::string type_name(int code, int bits, int lanes) {
  constexpr std::array kinds{"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
  const std::string kind = std::cmp_less(code, kinds.size())
                               ? kinds[static_cast<std::size_t>(code)]
                               : "type code " + std::to_string(code) + " of width ";
  return kind + std::to_string(bits) + (lanes == 1 ? "" : " x " + std::to_string(lanes));
}

inline std::string device_name(int code, int id) {
  if (code == cpu) return "the CPU";
  if (code == cuda_device) return "CUDA device " + std::to_string(id);
  return "DLPack device type " + std::to_string(code);
}

inline void require(const char* op, const char* what, const std::string& wanted,
                    const std::string& given) {
  if (wanted == given) return;
  throw sluice_error(std::string(op) + ": the tensor's " + what + " must be " + wanted +
                     ", but it is " + given);
}

/// The tensor's first item, once its type, device and rank are as wanted.
template <class T, memory_space Space, tensor Tensor>
T* first_item(const Tensor& given, int rank, const char* op) {
  using value = std::remove_cv_t<T>;
  static_assert(number<value>,
                "sluice: a tensor holds numbers; name an integer, floating, half or bool type.");
  require(op, "type", type_name(code_of<value>(), 8 * sizeof(value), 1),
          type_name(given.dtype.code, given.dtype.bits, given.dtype.lanes));

  const auto place = static_cast<int>(given.device.device_type);
  if (place != cuda_pinned && place != cuda_managed) {
    require(op, "device",
            Space == memory_space::host ? device_name(cpu, 0)
                                        : device_name(cuda_device, current_device()),
            device_name(place, given.device.device_id));
  }
  require(op, "rank", std::to_string(rank), std::to_string(given.ndim));
  for (int axis = 0; axis < rank; ++axis) checked_size(op, given.shape[axis]);
  if (given.data == nullptr) return nullptr;

  void* first = static_cast<std::byte*>(given.data) + given.byte_offset;
  const std::uintptr_t past = reinterpret_cast<std::uintptr_t>(first) % alignof(T);
  require(op, "address modulo its type's alignment", "0", std::to_string(past));
  return static_cast<T*>(first);
}

/// The stride of an axis of one item, or of an empty tensor, means nothing, and libraries differ.
template <tensor Tensor>
index_t stride_of(const Tensor& given, int axis, index_t packed) {
  const bool is_empty = given.shape[0] == 0 || given.shape[given.ndim - 1] == 0;
  return given.strides == nullptr || is_empty || given.shape[axis] == 1 ? packed
                                                                        : given.strides[axis];
}

template <class T, memory_space Space, tensor Tensor>
auto matrix_of(const Tensor& given, const char* op) {
  T* first = dlpack::first_item<T, Space>(given, 2, op);
  const index_t rows = given.shape[0];
  const index_t cols = given.shape[1];
  require(op, "column stride", "1", std::to_string(dlpack::stride_of(given, 1, 1)));
  const index_t pitch = dlpack::stride_of(given, 0, cols);
  if (pitch < cols) {
    require(op, "row stride", "at least " + std::to_string(cols), std::to_string(pitch));
  }
  const index_t items = checked_product(op, rows, pitch);
  if (first == nullptr && rows != 0 && cols != 0) {
    raise({error_kind::size, op, "the pointer to {} items is null"}, items);
  }
  return memory_matrix<T, Space, packing::pitched>{{}, first, {rows, cols, pitch, 1}};
}

}  // namespace dlpack

template <dlpack::tensor Tensor>
struct span_adapter<Tensor> {
  template <class T, memory_space Space>
  static std::span<T> view(const Tensor& given, const char* op) {
    T* first = dlpack::first_item<T, Space>(given, 1, op);
    dlpack::require(op, "stride", "1", std::to_string(dlpack::stride_of(given, 0, 1)));
    return {first, static_cast<std::size_t>(given.shape[0])};
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// A tensor of rank 2 on the current device, as a `matrix`. Its rows may be strided.
template <class T, detail::dlpack::tensor Tensor>
[[nodiscard]] auto device_matrix(const Tensor& tensor) {
  return detail::dlpack::matrix_of<T, detail::memory_space::device>(tensor, "device_matrix");
}

/// The same in host memory.
template <class T, detail::dlpack::tensor Tensor>
[[nodiscard]] auto host_matrix(const Tensor& tensor) {
  return detail::dlpack::matrix_of<T, detail::memory_space::host>(tensor, "host_matrix");
}

}  // namespace sluice::inline SLUICE_ABI
