// The conditions of run_while.
#pragma once

#include <sluice/algorithms/scalar_expression.hpp>
#include <sluice/backend/loop.hpp>
#include <sluice/runtime/buffer.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct has_items {
  const index_t* length;  // null for a buffer that never had room

  SLUICE_FN bool operator()() const { return length != nullptr && *length != 0; }
};

struct while_loop {
  template <class Condition>
  static void run(recording_state* state, Condition&& condition, index_t most) {
    static_assert(can_repeat<Condition>,
                  "sluice: run_while launches a kernel, which needs nvcc; put it in a .cu file.");
    const replay rounds(state, "run_while", most);
    const auto holds = test_of(std::forward<Condition>(condition));
    if (most == 0) return;
    if constexpr (can_repeat<Condition>) repeat_while(rounds, holds, most);
    rounds.finish();
  }

 private:
  template <class>
  static constexpr bool can_repeat = has_loop_primitive;

  template <class Condition>
  static auto test_of([[maybe_unused]] Condition&& condition) {
    if constexpr (device_value<Condition>) {
      const auto f = detail::as_operand(std::forward<Condition>(condition));
      return closed_value<std::remove_const_t<decltype(f)>, bool>{{f}};
    } else if constexpr (is_buffer<std::remove_cvref_t<Condition>>) {
      static_assert(
          std::is_lvalue_reference_v<Condition>,
          "sluice: this buffer is a temporary, and would be gone too soon; name it first.");
      buffer_state* state = access::state(condition);
      if (state == nullptr) return has_items{};
      state->length().require_alive();
      return has_items{static_cast<const index_t*>(state->length().data())};
    } else {
      static_assert(never<Condition>,
                    "sluice: the device must be able to test this condition; give a scalar, a "
                    "buffer, or an expression of scalars such as error > 1e-9.");
      return has_items{};
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
