#pragma once

#include <sluice/algorithms/scalar_expression.hpp>
#include <sluice/flow/demand.hpp>
#include <sluice/pipeline/convertible.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class T>
struct repeat_reader {
  T value;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<T> operator()(index_t position) const { return {value, position, position}; }
};

template <std::invocable Value>
struct repeat_value_reader {
  Value value;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<std::invoke_result_t<Value>> operator()(index_t position) const {
    return {value(), position, position};
  }
};

template <reader Reader>
struct repeat_source : convertible<repeat_source<Reader>> {
  static constexpr part_traits traits = traits_of<with_operands_of<Reader>>;

  Reader read;
  index_t items;

  template <any_execution Exec>
  auto open(Exec& /*exec*/, const read_demand& /*wanted*/) const {
    return detail::source_flow<true>(read, extent{items});
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// `n` copies of `value`.
template <std::copy_constructible T>
  requires(!detail::device_value<T>)
[[nodiscard]] auto repeat(T value, index_t n) {
  return detail::repeat_source<detail::repeat_reader<detail::value_of_t<T>>>{
      {}, {std::move(value)}, detail::checked_size("repeat", n)};
}

/// `n` copies of what a scalar, or an expression of scalars, holds when the pipeline runs.
template <detail::device_value T>
[[nodiscard]] auto repeat(T&& value, index_t n) {
  const auto read = detail::value_function(std::forward<T>(value));
  return detail::repeat_source<detail::repeat_value_reader<std::remove_const_t<decltype(read)>>>{
      {}, {read}, detail::checked_size("repeat", n)};
}

}  // namespace sluice::inline SLUICE_ABI
