// From a row-major position to its coordinates.
#pragma once

#include <array>
#include <bit>
#include <cuda/std/array>
#include <sluice/base/extent.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Divides any `n >= 0` exactly, by a multiplication and a shift. A GPU has no instruction that
/// divides, and a branch to a 32-bit routine would keep a kernel from issuing its loads together.
class fixed_divisor {
 public:
  fixed_divisor() = default;

  /// 0 counts as 1: an empty shape has no positions to divide.
  explicit fixed_divisor(index_t by)
      : by_(max_index(by, 1)),
        shift_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(by_ - 1)))) {
    const __uint128_t scale = __uint128_t{1} << (63 + shift_);
    multiplier_ = static_cast<std::uint64_t>((scale + by_ - 1) / by_);
  }

  [[nodiscard]] SLUICE_FN index_t value() const { return by_; }

  [[nodiscard]] SLUICE_FN index_t quotient(index_t n) const {
    const std::uint64_t twice = 2 * static_cast<std::uint64_t>(n);
#if defined(__CUDA_ARCH__)
    return static_cast<index_t>(__umul64hi(twice, multiplier_) >> shift_);
#else
    return static_cast<index_t>((__uint128_t{twice} * multiplier_) >> 64 >> shift_);
#endif
  }

 private:
  index_t by_ = 1;
  int shift_ = 0;
  std::uint64_t multiplier_ = std::uint64_t{1} << 63;
};

// Not an alias, which nvcc would replace before it expands the pack.
template <std::size_t>
struct coordinate {
  using type = index_t;
};

template <std::size_t Dims, class Axes = std::make_index_sequence<Dims>>
class coordinate_map;

template <std::size_t Dims, std::size_t... Axes>
class coordinate_map<Dims, std::index_sequence<Axes...>> {
 public:
  /// The coordinates, and then `Extra`.
  template <class... Extra>
  using tuple_with = cuda::std::tuple<typename coordinate<Axes>::type..., Extra...>;

  explicit coordinate_map(const std::array<index_t, Dims>& shape)
      : sizes_{fixed_divisor(shape[Axes])...} {}

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class... Extra>
  SLUICE_FN tuple_with<Extra...> operator()(index_t position, const Extra&... extra) const {
    cuda::std::array<index_t, Dims> at{};
    split(position, Dims - 1, at);
    return tuple_with<Extra...>(at[Axes]..., extra...);
  }

  /// The size of the last axis.
  [[nodiscard]] index_t width() const { return sizes_[Dims - 1].value(); }

  /// The coordinates of position `row * width() + col`.
  [[nodiscard]] SLUICE_FN tuple_with<> in_row(index_t row, index_t col) const
    requires(Dims > 1)
  {
    cuda::std::array<index_t, Dims> at{};
    at[Dims - 1] = col;
    split(row, Dims - 2, at);
    return {at[Axes]...};
  }

  /// The largest of each coordinate among the positions up to `last`.
  [[nodiscard]] std::array<index_t, Dims> largest(index_t last) const {
    std::array<index_t, Dims> limits{};
    for (std::size_t axis = Dims - 1; axis != 0; --axis) {
      limits[axis] = min_index(last, sizes_[axis].value() - 1);
      last = sizes_[axis].quotient(last);
    }
    limits[0] = last;
    return limits;
  }

 private:
  /// Sets the coordinates up to `last` from a position among those axes.
  SLUICE_FN void split(index_t position, std::size_t last,
                       cuda::std::array<index_t, Dims>& at) const {
    for (std::size_t axis = last; axis != 0; --axis) {
      const index_t outer = sizes_[axis].quotient(position);
      at[axis] = position - (outer * sizes_[axis].value());
      position = outer;
    }
    at[0] = position;
  }

  cuda::std::array<fixed_divisor, Dims> sizes_;
};

}  // namespace sluice::detail::inline SLUICE_ABI
