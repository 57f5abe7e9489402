#pragma once

#include <cuda/cmath>
#include <sluice/algorithms/atomic_combine.hpp>
#include <sluice/algorithms/common_steps.hpp>
#include <sluice/algorithms/indexed_store.hpp>
#include <sluice/backend/reduce.hpp>
#include <sluice/base/convert.hpp>
#include <sluice/flow/matrix_layout.hpp>
#include <sluice/terminals/to.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class T>
SLUICE_FN T* address_in(const pointer_writer<T>& out, index_t position) {
  return out.data + position;
}

template <class T, packing Packing>
SLUICE_FN T* address_in(const matrix_writer<pointer_writer<T>, storage_offset<Packing>>& out,
                        index_t position) {
  return out.storage.data + out.offset(position);
}

template <class W>
concept addressable_writer = requires(const W& out) { detail::address_in(out, index_t{}); };

/// For items that one access moves, so that duplicates cannot tear them.
template <addressable_writer Writer>
struct put_word {
  Writer out;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class Value>
  SLUICE_FN void operator()(index_t position, const Value& value) const {
    using stored = typename Writer::value_type;
    using word = word_t<sizeof(stored)>;
    detail::store_whole(reinterpret_cast<word*>(detail::address_in(out, position)),
                        detail::bits_of<word>(detail::convert<stored>(value)));
  }
};

/// For any other items: only the first to claim a position writes it.
template <writer Writer>
struct put_claimed {
  Writer out;
  unsigned* claims;

  template <class Value>
  SLUICE_FN void operator()(index_t position, const Value& value) const {
    const unsigned bit = 1U << (position & 31);
    if ((shared_word<unsigned>(claims[position >> 5]).fetch_or(bit, relaxed) & bit) == 0)
      out.put(position, value);
  }
};

template <addressable_writer Writer, class Combiner>
struct put_combined {
  Writer out;
  Combiner combine;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class Value>
  SLUICE_FN void operator()(index_t position, const Value& value) const {
    combine(detail::address_in(out, position), detail::convert<typename Writer::value_type>(value));
  }
};

/// Stands for the `op` of a scatter that has none.
struct overwrite {};

template <any_execution Exec, writer Writer>
auto scatter_put(Exec& exec, const sink<Writer>& to, overwrite /*op*/) {
  if constexpr (addressable_writer<Writer> && single_word<typename Writer::value_type>) {
    return put_word<Writer>{to.out};
  } else {
    const index_t words = cuda::ceil_div(to.limits.capacity, 32);
    auto* claims = exec.template temporary<unsigned>(words);
    exec.zero_bytes(claims, static_cast<std::size_t>(words) * sizeof(unsigned));
    return put_claimed<Writer>{to.out, claims};
  }
}

template <any_execution Exec, writer Writer, class Op>
auto scatter_put(Exec& exec, const sink<Writer>& to, const Op& op) {
  using stored = typename Writer::value_type;
  if constexpr (addressable_writer<Writer> && plain_data<stored> && sizeof(stored) <= 8) {
    const stored* first = detail::address_in(to.out, 0);
    const index_t last = to.limits.capacity - 1;
    const index_t span = last < 0 ? 0 : detail::address_in(to.out, last) - first + 1;
    const auto bound = detail::bind_op<Exec::memory, stored>(op);
    using combiner = atomic_combiner<stored, std::remove_const_t<decltype(bound)>>;
    return put_combined<Writer, combiner>{to.out, combiner(exec, bound, region_of(first, span))};
  } else {
    static_assert(never<Op>,
                  "sluice: scatter combines items of up to 8 bytes in a vector, buffer, span or "
                  "matrix; scatter each field on its own, or use sort_by and reduce_by_key.");
    return detail::scatter_put(exec, to, overwrite{});
  }
}

/// Drops and reports the items whose position is outside the destination.
struct inside_step : step {
  extent room;
  error_reporter outside;

  template <tuple_value T>
  SLUICE_FN bool operator()(const T& placed) const {
    const auto position = static_cast<index_t>(cuda::std::get<0>(placed));
    const index_t items = room.get();
    if (position >= 0 && position < items) return true;
    outside.report(position, items);
    return false;
  }
};

template <any_execution Exec, any_flow Flow, writer Writer, class Op>
void scatter_items(Exec& exec, const Flow& in, const sink<Writer>& to, const Op& op) {
  using stored = typename Writer::value_type;
  const auto put = detail::scatter_put(exec, to, op);
  if constexpr (!std::is_same_v<Op, overwrite> && addressable_writer<Writer> && number<stored> &&
                sizeof(stored) <= 8) {
    combine_by_slot(exec, detail::cast_items<cuda::std::tuple<index_t, stored>>(in),
                    to.limits.capacity, detail::bind_op<Exec::memory, stored>(op), put);
  } else {
    for_each_item(exec, in, put_each<std::remove_const_t<decltype(put)>>{put});
  }
}

template <source Dest, class Op>
struct scatter_terminal : terminal_tag {
  static constexpr const char* name = "scatter";
  static constexpr bool takes_key_and_value = true;
  static constexpr part_traits traits = not_in_place(Dest::traits);
  static constexpr bool synchronizes = false;

  Dest dest;
  Op op;

  template <any_execution Exec, any_pipeline Pipeline>
  void launch(Exec& exec, const Pipeline& items) const {
    if constexpr (destination<Dest>) {
      const auto to = dest.open_sink(exec, name);
      const auto in = items.template open_for<scatter_terminal>(exec);
      if constexpr (is_placed_value<typename decltype(in)::value_type>) {
        const auto checked =
            detail::checked_placed_values<typename decltype(to)::value_type>(exec, name, in);
        const extent room = detail::present_length(exec, to.limits, name);
        const error_info outside{error_kind::index, name,
                                 "the position {} is outside a destination of {} items"};
        detail::scatter_items(exec, checked.filter(inside_step{{}, room, exec.reporter(outside)}),
                              to, op);
      } else {
        static_assert(never<Pipeline>,
                      "sluice: scatter takes (position, value) items with an integer position; "
                      "make them with zip(positions, values) or with_indices().");
      }
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// For each (position, value) item, `dest[position] = op(dest[position], value)`, atomically and
/// with no wait. `op` is associative and commutative, on items of up to 8 bytes.
template <class Dest, std::copy_constructible Op>
[[nodiscard]] auto scatter(Dest&& dest, Op op) {
  auto adapted = detail::as_destination(std::forward<Dest>(dest));
  return detail::make_closure(
      detail::scatter_terminal<decltype(adapted), Op>{{}, std::move(adapted), std::move(op)});
}

/// For each (position, value) item, `dest[position] = value`, with no wait. Of the items that name
/// one position, any one wins, whole.
template <class Dest>
[[nodiscard]] auto scatter(Dest&& dest) {
  return sluice::scatter(std::forward<Dest>(dest), detail::overwrite{});
}

}  // namespace sluice::inline SLUICE_ABI
