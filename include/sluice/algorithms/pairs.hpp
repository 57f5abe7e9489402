// Items that are (key, value) pairs, from a flow of keys and a reader of values.
#pragma once

#include <sluice/flow/flow.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class T>
inline constexpr bool is_pair = false;
template <class A, class B>
inline constexpr bool is_pair<cuda::std::tuple<A, B>> = true;

template <reader Keys, reader Values>
struct keyed_reader {
  using pair = cuda::std::tuple<read_t<Keys>, read_t<Values>>;

  Keys keys;
  Values values;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<pair> operator()(index_t position) const {
    const auto key = keys(position);
    return {pair(key.value, values(position).value), key.origin, position};
  }

  template <std::size_t I>
  [[nodiscard]] auto part() const {
    return cuda::std::get<I>(cuda::std::tie(keys, values));
  }

  [[nodiscard]] SLUICE_FN const Values& wrapped() const { return values; }
};

/// (key, value) items with the origins of the keys.
template <dense_flow Flow, reader Values>
auto pair_keys_with(const Flow& keys, const Values& values,
                    const index_bounds<read_t<Values>>& bounds = {}) {
  return keys.template with_reader<Flow::sized>(
      keyed_reader<typename Flow::items_type, Values>{keys.items, values}, keys.length,
      detail::join_bounds(keys.bounds, bounds));
}

}  // namespace sluice::detail::inline SLUICE_ABI
