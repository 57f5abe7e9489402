// For stages that need their neighbours: closes the gaps that filters leave.
#pragma once

#include <limits>
#include <sluice/backend/for_each.hpp>
#include <sluice/backend/select.hpp>
#include <sluice/base/atomics.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Positions in scratch, 32 bits each where that is enough. Also a writer.
struct position_array {
  using value_type = index_t;

  void* data;
  bool wide;

  /// Room for `items` positions, each under `bound`.
  static position_array allocate(execution& exec, index_t items, index_t bound) {
    if (bound > std::numeric_limits<std::uint32_t>::max()) {
      return {exec.temporary<index_t>(items), true};
    }
    return {exec.temporary<std::uint32_t>(items), false};
  }

  SLUICE_FN index_t operator[](index_t i) const {
    return wide ? static_cast<const index_t*>(data)[i] : static_cast<const std::uint32_t*>(data)[i];
  }

  SLUICE_FN void put(index_t i, index_t position) const {
    if (wide) {
      static_cast<index_t*>(data)[i] = position;
    } else {
      static_cast<std::uint32_t*>(data)[i] = static_cast<std::uint32_t>(position);
    }
  }
};

/// Item i is the item of `base` at position `pick(i)`.
template <reader Base, class Pick>
struct picked_reader {
  Base base;
  Pick pick;

  SLUICE_FN item<read_t<Base>> operator()(index_t position) const {
    auto picked = base(pick(position));
    picked.position = position;
    return picked;
  }
};

/// The items of `in` at `pick(0)`, `pick(1)`, ..., which must all have survived its filters.
template <bool Sized, any_flow Flow, class Pick>
auto pick_items(const Flow& in, const Pick& pick, const extent& length) {
  return in.template with_reader<Sized>(
      picked_reader<typename Flow::items_type, Pick>{in.items, pick}, length, in.bounds);
}

/// Picks the positions that an array lists.
template <class List>
struct listed_position {
  List list;

  SLUICE_FN index_t operator()(index_t i) const { return list[i]; }
};

struct position_step : step {
  static constexpr bool reads_value = false;
  static constexpr bool reads_position = true;

  template <class T>
  SLUICE_FN index_t operator()(const T& /*value*/, index_t position) const {
    return position;
  }
};

/// Scratch has to be sized before a length on the device is known.
inline void require_bound(const execution& exec, index_t& bound, const char* op) {
  if (bound != unbounded) return;
  if (!exec.explaining()) {
    raise({error_kind::size, op,
           "it stores its items, and after expand or a join the host has no bound on their number; "
           "put "
           "at_most(n) before it, or end in a terminal that waits"});
  }
  bound = 0;
}

/// A waiting terminal counts survivors before it finds them room, unless only this few are wanted.
inline constexpr index_t short_prefix = index_t{1} << 20;

/// Stores the first `limit` survivors through `allocate(room)`, and gives their length. More than
/// that go to `too_many`, if set. With `MayStop`, they need not be looked at, and nor need those
/// past `*enough`, if set.
template <bool MayStop, any_execution Exec, filtered_flow Flow, std::invocable<index_t> Allocate>
extent store_survivors(Exec& exec, const Flow& in, [[maybe_unused]] const char* op, index_t limit,
                       const error_reporter& too_many, const Allocate& allocate,
                       const index_t* enough = nullptr) {
  auto* length = exec.template temporary<index_t>(1);
  index_t bound = min_index(limit, in.length.bound);
  const auto make_room = [&](index_t items) {
    sink_limits limits = room_for(min_index(bound, items), too_many, length_ref(length));
    limits.may_stop_when_full = MayStop;
    limits.enough = enough;
    return detail::make_sink(allocate(limits.capacity), limits);
  };
  if constexpr (Exec::synchronizes) {
    if constexpr (MayStop) {
      if (enough != nullptr) limit = min_index(limit, exec.read_length({unbounded, enough}));
      if (limit <= short_prefix) {
        store_items(exec, in, make_room(limit));
        return {bound, length};
      }
    }
    select_exactly(exec, in, make_room, MayStop ? limit : unbounded);
  } else {
    require_bound(exec, bound, op);
    store_items(exec, in, make_room(bound));
  }
  return {bound, length};  // later checks that go by the bound must not depend on the data
}

/// An unfiltered flow of the first `limit` survivors. It stores only their positions: the values
/// are computed again when they are read.
template <bool MayStop = false, any_execution Exec, any_flow Flow>
auto compact(Exec& exec, const Flow& in, const char* op, index_t limit = unbounded,
             const error_reporter& too_many = {}, const index_t* enough = nullptr) {
  if constexpr (!Flow::filtered) {
    return in;
  } else {
    position_array kept{};
    const extent length = detail::store_survivors<MayStop>(
        exec, in.map(position_step{}), op, limit, too_many,
        [&](index_t room) { return kept = position_array::allocate(exec, room, in.length.bound); },
        enough);
    return detail::pick_items<false>(in, listed_position<position_array>{kept}, length);
  }
}

/// `compact`, for a stage that needs no positions. If no later one needs origins either, it stores
/// small values themselves, which saves the gather.
template <any_execution Exec, any_flow Flow>
auto compact_items(Exec& exec, const Flow& in, const char* op) {
  using value = typename Flow::value_type;
  if constexpr (Flow::filtered && !Flow::has_origins && single_word<value>) {
    value* kept = nullptr;
    const extent length =
        detail::store_survivors<false>(exec, in, op, unbounded, {}, [&](index_t room) {
          return temporary_writer<value>{kept = exec.template temporary<value>(room)};
        });
    return in.template with_reader<false>(pointer_reader<value>{kept}, length, in.bounds);
  } else {
    return detail::compact(exec, in, op);
  }
}

/// Where the items that `compact` gave for a filtered flow stood in that.
template <dense_flow Flow>
position_array kept_positions(const Flow& compacted) {
  return compacted.items.read.pick.list;
}

/// The same flow with a bound that can size scratch: the real length, if the terminal waits.
template <any_execution Exec, any_flow Flow>
Flow with_host_bound(Exec& exec, Flow in, const char* op) {
  if constexpr (Exec::synchronizes && !Flow::sized) {
    in.length.bound = exec.read_length(in.length);
  } else {
    require_bound(exec, in.length.bound, op);
  }
  return in;
}

/// What a stage that stores works on: no gaps, and a bound that can size scratch.
template <any_execution Exec, any_flow Flow>
auto compact_and_bound(Exec& exec, const Flow& in, const char* op) {
  return detail::with_host_bound(exec, detail::compact_items(exec, in, op), op);
}

}  // namespace sluice::detail::inline SLUICE_ABI
