// Sorts of the whole sequence. Each rank sorts its part, cuts it where the ranks' shares meet,
// sends each piece once, and sorts what it gets. The pieces arrive in rank order, so that is
// stable.
#pragma once

#include <sluice/algorithms/sort/sort_stage.hpp>
#include <sluice/interop/mpi/move.hpp>
#include <sluice/interop/mpi/splitters.hpp>
#include <sluice/stages/with_indices.hpp>

namespace sluice::detail::inline SLUICE_ABI::mpi {

template <class Key, class Before>
struct keyed_order {
  Key key;
  Before before;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN bool operator()(const T& a, const T& b) const {
    return before(key(a), key(b));
  }
};

/// The order in which `op` puts items `T`.
template <memory_space Space, class T, class KeyFn, class Cmp>
auto order_of(const sort_stage<KeyFn, Cmp>& op) {
  auto key = detail::key_of<Space, T>(op.key_fn);
  return keyed_order<decltype(key), comparator<Space, Cmp>>{key, {{op.cmp}}};
}

/// A rank's items, and their origins if those will be used.
template <class T>
struct part_arrays {
  using value_type = cuda::std::tuple<index_t, T>;

  T* values;
  index_t* origins;

  SLUICE_FN void put(index_t position, const value_type& item) const {
    origins[position] = cuda::std::get<0>(item);
    temporary_writer<T>{values}.put(position, cuda::std::get<1>(item));
  }
};

/// `own` comes from `compact_and_sync`. The arrays have `room` places, and are all the scratch that
/// is kept.
template <bool UsesOrigins, any_execution Exec, class Sort, dense_flow Flow>
auto sort_part(Exec& exec, const Sort& op, const Flow& own, index_t room) {
  using value = typename Flow::value_type;
  const part_arrays<value> out{detail::zeroed_if_padded<value>(exec, room),
                               UsesOrigins ? exec.template temporary<index_t>(room) : nullptr};
  const execution::scratch_scope sorting(exec);
  const auto sorted = op.apply(exec, own, demand<UsesOrigins, true>{});
  if constexpr (UsesOrigins) {
    detail::store(exec, sorted.map(with_origin_step{}), detail::make_sink(out, room_for(room)));
  } else if constexpr (light_value<value>) {
    detail::store(exec, sorted,
                  detail::make_sink(pointer_writer<value>{out.values}, room_for(room)));
  } else {
    detail::store(exec, sorted,
                  detail::make_sink(temporary_writer<value>{out.values}, room_for(room)));
  }
  return out;
}

/// Replaces the items of an array by those that arrive, as far as it has `room`.
template <any_execution Exec, class T>
void move_in_place(Exec& exec, team& ranks, T* items, index_t room, const move_plan& plan) {
  const execution::scratch_scope moving(exec);
  const T* arrived = mpi::move_array(exec, ranks, items, plan);
  exec.copy_bytes(items, arrived, sizeof(T) * min_index(plan.arriving.total(), room));
}

/// This rank's share of the sorted whole, as a sorted run from each rank.
template <bool Sized, bool UsesOrigins, any_execution Exec, class Sort, dense_flow Flow>
auto deal_sorted(Exec& exec, team& ranks, const Sort& op, const Flow& own) {
  using value = typename Flow::value_type;
  const index_t items = own.length.bound;
  const partition shares = even_parts(mpi::count_parts(exec, ranks, items).total(), ranks.size());
  const index_t share = shares.items(ranks.rank());
  const index_t room = max_index(items, share);
  const auto part = mpi::sort_part<UsesOrigins>(exec, op, own, room);

  std::vector<index_t> targets;
  for (int rank = 1; rank < ranks.size(); ++rank) targets.push_back(shares.begin(rank));
  partition leaving;
  for (const index_t cut :
       mpi::find_cuts(exec, ranks, part.values, items, mpi::order_of<Exec::memory, value>(op),
                      targets, op.name)) {
    leaving.add_part(cut - leaving.total());
  }
  leaving.add_part(items - leaving.total());
  const move_plan plan = plan_by_senders(exec, ranks, leaving);
  if (exec.is_live() && plan.arriving.total() != share) {
    raise(
        {error_kind::size, op.name,
         "{} items belong on a rank with a share of {}, so the comparator is no strict weak order"},
        plan.arriving.total(), share);
  }

  mpi::move_in_place(exec, ranks, part.values, room, plan);
  if constexpr (UsesOrigins) {
    mpi::move_in_place(exec, ranks, part.origins, room, plan);
    return own.template with_reader<Sized>(
        stored_reader<value, origin_reader>{part.values, {part.origins}}, {share}, own.bounds);
  } else {
    return own.template with_reader<Sized>(pointer_reader<value>{part.values}, {share}, own.bounds);
  }
}

template <any_execution Exec, class KeyFn, class Cmp, any_flow Flow, any_demand Later>
auto apply_across(Exec& exec, team& ranks, const sort_stage<KeyFn, Cmp>& op, const Flow& in,
                  const Later& later) {
  constexpr bool sized = has_known_count<Flow>;
  const auto own = mpi::compact_and_sync(exec, in, op.name);
  if constexpr (Later::feeds_sink) {
    // With the terminal's sink in hand the two routes need no common type, so a lone rank just
    // sorts.
    const bool alone = ranks.size() == 1;
    const auto dealt = mpi::deal_sorted<sized, Later::origins>(
        exec, ranks, op, own.template with_length<true>({alone ? 0 : own.length.bound}));
    auto produce = [&exec, op, own, dealt, alone](const auto& pending, const auto& to) {
      if (alone) {
        detail::store(exec, detail::with_steps_of(pending, op.apply(exec, own, Later{})), to);
      } else {
        detail::store(exec, detail::with_steps_of(pending, op.apply(exec, dealt, Later{})), to);
      }
    };
    using read = deferred_reader<typename Flow::value_type, decltype(produce)>;
    return own.template with_reader<sized>(read{produce}, alone ? own.length : dealt.length,
                                           own.bounds);
  } else {
    return op.apply(exec, mpi::deal_sorted<sized, Later::origins>(exec, ranks, op, own), later);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI::mpi
