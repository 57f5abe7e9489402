// Sorts a flow by keys that are numbers: lays out the arrays, and calls the radix sort.
#pragma once

#include <limits>
#include <sluice/algorithms/common_steps.hpp>
#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/key_step.hpp>
#include <sluice/algorithms/pairs.hpp>
#include <sluice/backend/for_each.hpp>
#include <sluice/backend/sort.hpp>
#include <sluice/base/convert.hpp>
#include <sluice/functional/key_traits.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Sorts carry positions in 32 bits.
inline constexpr index_t longest_sort = std::numeric_limits<std::uint32_t>::max();

inline void check_sort_size(const char* op, index_t items) {
  if (items <= longest_sort) return;
  raise({error_kind::size, op,
         "there can be {} items to sort, and the limit is {}; if there are fewer, put at_most(n) "
         "before it"},
        items, longest_sort);
}

/// Keys of one width have sort bits of one type, so they share the sort's kernels.
template <class Order, class Key>
struct sort_bits_step : step {
  Key key;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN typename Order::bits operator()(const T& value) const {
    return Order::sort_bits(key(value));
  }
};

/// Keys from their sort bits.
template <class Order>
struct decoding_reader {
  const typename Order::bits* sorted;

  SLUICE_FN item<typename Order::key_type> operator()(index_t i) const {
    return {Order::key_of(sorted[i]), i, i};
  }
};

template <class Bits>
using unsigned_order = radix_order<Bits, direction::ascending>;

/// Whether what the step `Of` gives for each item lies in an array already, and where.
template <class Items, class Of>
struct array_behind : std::false_type {};

template <class T>
struct array_behind<fused<pointer_reader<T>>, own_value> : std::true_type {
  static const T* in(const fused<pointer_reader<T>>& items) { return items.read.data; }
};

template <reads_columns Reader, class T, std::size_t I>
struct array_behind<fused<Reader, no_steps, T>, element_step<I>> : std::true_type {
  static auto in(const fused<Reader, no_steps, T>& items) {
    return cuda::std::get<I>(items.read.columns());
  }
};

/// One array that a sort moves: what the step `of` gives for each item, which ends up in `sorted`.
template <class T, class Of>
struct sort_column {
  template <class Items>
  static constexpr bool needs_filling =
      !std::is_same_v<T, no_payload> && !array_behind<Items, Of>::value;

  Of of;
  T* sorted;
  T* filled = nullptr;

  /// The column before the sort.
  template <dense_flow Flow>
  const T* open(execution& exec, const Flow& in) {
    using items = typename Flow::items_type;
    if constexpr (array_behind<items, Of>::value) {
      return array_behind<items, Of>::in(in.items);
    } else {
      if constexpr (needs_filling<items>) filled = exec.temporary<T>(in.length.bound);
      return filled;
    }
  }

  template <class Items, class Item>
  SLUICE_FN void fill([[maybe_unused]] const Item& in) const {
    if constexpr (needs_filling<Items>)
      filled[in.position] = detail::convert<T>(detail::call_step(of, in));
  }
};

using no_column = sort_column<no_payload, no_payload>;

template <class Items, class Keys, class Payload>
struct fill_columns {
  static constexpr bool is_needed =
      Keys::template needs_filling<Items> || Payload::template needs_filling<Items>;
  Keys keys;
  Payload payload;

  template <class Item>
  SLUICE_FN void operator()(const Item& in) const {
    keys.template fill<Items>(in);
    payload.template fill<Items>(in);
  }
};

/// Fills the `sorted` arrays of both columns, which have room for the bound of `in`.
template <class Order, any_execution Exec, dense_flow Flow, class Key, class Payload, class Of>
void sort_columns(Exec& exec, const Flow& in, sort_column<typename Order::key_type, Key> keys,
                  sort_column<Payload, Of> payload) {
  const auto* unsorted_keys = keys.open(exec, in);
  const auto* unsorted_payload = payload.open(exec, in);
  using fill = fill_columns<typename Flow::items_type, decltype(keys), decltype(payload)>;
  if constexpr (fill::is_needed) for_each_item(exec, in, fill{keys, payload});
  radix_sort(exec, Order{}, in.length, unsorted_keys, keys.sorted, unsorted_payload,
             payload.sorted);
}

using position_column = sort_column<std::uint32_t, position_step>;
using sorted_position = listed_position<const std::uint32_t*>;

/// The argsort of a flow of unsigned integers.
template <any_execution Exec, dense_flow Flow>
void sort_by_bits(Exec& exec, const Flow& in, std::uint32_t* positions) {
  using bits = typename Flow::value_type;
  auto* sorted = exec.template temporary<bits>(in.length.bound);
  detail::sort_columns<unsigned_order<bits>>(exec, in, sort_column<bits, own_value>{{}, sorted},
                                             position_column{{}, positions});
}

/// Values from a sorted array, with the origins that they had before.
template <class T, reader Before>
struct sorted_reader {
  const T* values;
  const std::uint32_t* positions;
  Before before;

  SLUICE_FN item<T> operator()(index_t i) const {
    return {values[i], before(positions[i]).origin, i};
  }
};

/// Whether `Key` gives one element of a pair, and the other can travel beside it.
template <class Key, class Value>
inline constexpr bool splits_pair = false;
template <std::size_t I, class A, class B>
inline constexpr bool splits_pair<element_step<I>, cuda::std::tuple<A, B>> =
    I == 0 ? !is_tuple<as_tuple_t<A>> && light_value<B>
           : !is_tuple<as_tuple_t<B>> && light_value<A>;

/// The key is no copy here, but the pair's own element.
template <class Order, any_execution Exec, dense_flow Flow, std::size_t I, class Arrays>
auto sorted_pairs(Exec& exec, const Flow& in, element_step<I> /*key*/, Arrays& arrays) {
  using first = cuda::std::tuple_element_t<0, typename Flow::value_type>;
  using second = cuda::std::tuple_element_t<1, typename Flow::value_type>;
  const auto [firsts, seconds] = arrays.template pairs<first, second>(in.length);
  const std::pair columns(sort_column<first, element_step<0>>{{}, firsts},
                          sort_column<second, element_step<1>>{{}, seconds});
  detail::sort_columns<Order>(exec, in, std::get<I>(columns), std::get<1 - I>(columns));
  using read = keyed_reader<pointer_reader<first>, pointer_reader<second>>;
  return in.template with_reader<Flow::sized>(read{{firsts}, {seconds}}, in.length, in.bounds);
}

/// Sorts `in` by `key`, into `output_arrays`. It carries no more than later stages need.
template <class Order, bool KeepsOrigins, any_execution Exec, dense_flow Flow, class Key,
          class Arrays>
auto radix_sorted(Exec& exec, const Flow& in, const Key& key, Arrays& arrays) {
  using value = typename Flow::value_type;
  using bits = typename Order::bits;
  using values = sort_column<value, own_value>;
  constexpr bool is_own_key = std::is_same_v<Key, own_value> && !is_tuple<as_tuple_t<value>>;
  constexpr bool are_origins = origin_is_position<typename Flow::reader_type>;
  [[maybe_unused]] const sort_bits_step<Order, Key> to_bits{{}, key};
  if constexpr (splits_pair<Key, value> && !KeepsOrigins) {
    return detail::sorted_pairs<Order>(exec, in, key, arrays);
  } else if constexpr (is_own_key && KeepsOrigins) {
    auto* out = exec.template temporary<value>(in.length.bound);
    auto* positions = arrays.template positions<are_origins>(in.length);
    detail::sort_columns<Order>(exec, in, values{{}, out}, position_column{{}, positions});
    using read = sorted_reader<value, typename Flow::reader_type>;
    return in.template with_reader<Flow::sized>(read{out, positions, in.items.read}, in.length,
                                                in.bounds);
  } else if constexpr (std::is_same_v<Key, own_value> && is_tuple<value> &&
                       is_reversible_key<value> && !KeepsOrigins) {
    auto* sorted = exec.template temporary<bits>(in.length.bound);
    detail::sort_columns<unsigned_order<bits>>(
        exec, in.map(to_bits), sort_column<bits, own_value>{{}, sorted}, no_column{});
    return in.template with_reader<Flow::sized>(decoding_reader<Order>{sorted}, in.length,
                                                in.bounds);
  } else if constexpr (light_value<value> && !KeepsOrigins) {
    auto* out = arrays.template values<value>(in.length);
    if constexpr (is_own_key) {
      detail::sort_columns<Order>(exec, in, values{{}, out}, no_column{});
    } else {
      const sort_column<bits, sort_bits_step<Order, Key>> keys{
          to_bits, exec.template temporary<bits>(in.length.bound)};
      detail::sort_columns<unsigned_order<bits>>(exec, in, keys, values{{}, out});
    }
    return in.template with_reader<Flow::sized>(pointer_reader<value>{out}, in.length, in.bounds);
  } else {
    auto* positions = arrays.template positions<are_origins>(in.length);
    detail::sort_by_bits(exec, in.map(to_bits), positions);
    return detail::pick_items<Flow::sized>(in, sorted_position{positions}, in.length);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
