// One value on the device.
#pragma once

#include <memory>
#include <sluice/base/errors.hpp>
#include <sluice/base/value_types.hpp>
#include <sluice/runtime/context.hpp>
#include <sluice/runtime/device_cell.hpp>

namespace sluice::detail::inline SLUICE_LIB {

/// Its operators are in algorithms/scalar_expression.hpp. Only operands that are scalars find them.
namespace scalar_operators {
struct base {};
}  // namespace scalar_operators

inline device_cell& live_cell(device_cell* cell) {
  if (cell == nullptr) throw sluice_error("scalar: it was moved from, and holds no value");
  return *cell;
}

}  // namespace sluice::detail::inline SLUICE_LIB

namespace sluice::inline SLUICE_LIB {

/// One value on the device, which pipelines write and read with no wait.
template <detail::plain_data T>
class scalar : public detail::scalar_operators::base {
 public:
  using value_type = T;

  scalar()
    requires std::default_initializable<T>
      : scalar(T{}) {}

  explicit scalar(const T& value)
      : state_(std::make_shared<detail::device_cell>(sizeof(T), alignof(T))) {
    state_->store_now(&value);
  }

  scalar(scalar&&) noexcept = default;
  scalar& operator=(scalar&&) noexcept = default;

  /// The value's address on the device, for your own kernels. Read their writes with `get(ctx)`.
  [[nodiscard]] T* data() {
    detail::live_cell(state_.get()).expose();
    return static_cast<T*>(state_->data());
  }
  [[nodiscard]] const T* data() const {
    return static_cast<const T*>(detail::live_cell(state_.get()).data());
  }

  /// Sets the value for every later pipeline. Waits for the last write.
  void set(const T& value,
           detail::default_stream mode = detail::default_stream::SLUICE_DETAIL_STREAM_MODE) {
    detail::live_cell(state_.get()).store(&value, detail::explicit_stream(nullptr, mode));
  }

  /// Waits for the last pipeline that wrote this scalar, and throws its faults.
  [[nodiscard]] T get(
      detail::default_stream mode = detail::default_stream::SLUICE_DETAIL_STREAM_MODE) const {
    detail::slot<T> copy;
    detail::live_cell(state_.get()).load(&copy.value, detail::explicit_stream(nullptr, mode));
    return copy.value;
  }

  /// Waits for `ctx` instead, which also covers graph replays on its stream.
  [[nodiscard]] T get(context& ctx) const {
    ctx.sync();
    detail::slot<T> copy;
    detail::live_cell(state_.get()).load_now(&copy.value);
    return copy.value;
  }

 private:
  friend detail::access;

  std::shared_ptr<detail::device_cell> state_;  // shared with the pipelines that name it
};

}  // namespace sluice::inline SLUICE_LIB
