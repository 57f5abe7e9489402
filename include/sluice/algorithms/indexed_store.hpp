// For terminals that put items among those that a destination already has.
#pragma once

#include <sluice/algorithms/fit_check.hpp>
#include <sluice/algorithms/lengths.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct destination_length {
  clamped_length own;
  const extra_length* extra_lengths;
  int extra_count;
  error_reporter unequal;

  SLUICE_FN index_t operator()() const {
    const index_t length = own();
    for (int i = 0; i < extra_count; ++i) {
      const index_t other = extra_lengths[i].length.load();
      if (other != length) unequal.report(length, other);
    }
    return length;
  }
};

/// The items that a destination has now: a checked copy of its length if it keeps one, else all.
template <any_execution Exec>
extent present_length(Exec& exec, const sink_limits& of, const char* op) {
  if (!of.length) return {of.capacity};
  const error_info outside{error_kind::size, op, "the length {} is outside its range of {} items"};
  const error_info unequal{error_kind::size, op, "the lengths {} and {} of a zip differ"};
  const clamped_length own{of.length, {of.capacity}, exec.reporter(outside)};
  return detail::stored_length(
      exec, of.capacity,
      destination_length{own, of.extra_lengths, of.extra_count, exec.reporter(unequal)});
}

/// An item that says where its value goes.
template <class T>
inline constexpr bool is_placed_value = false;
template <integer I, class Value>
inline constexpr bool is_placed_value<cuda::std::tuple<I, Value>> = true;

/// `checked_for`, for the values of such items.
template <class To, any_execution Exec, any_flow Flow>
auto checked_placed_values(Exec& exec, const char* op, const Flow& in) {
  using position = cuda::std::tuple_element_t<0, typename Flow::value_type>;
  return detail::checked_for<cuda::std::tuple<position, To>>(exec, op, in);
}

}  // namespace sluice::detail::inline SLUICE_ABI
