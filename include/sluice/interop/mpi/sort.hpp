// Sorts of the whole sequence. Each rank sorts its part, cuts it where the ranks' shares meet,
// sends each piece once, and merges what it gets. The pieces arrive in rank order, so that is
// stable. The items go back and forth between two arrays, of which one may be the destination.
#pragma once

#include <sluice/algorithms/sort/sort_stage.hpp>
#include <sluice/backend/merge.hpp>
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
  index_t* origins;  // or null

  SLUICE_FN void put(index_t position, const value_type& item) const {
    origins[position] = cuda::std::get<0>(item);
    temporary_writer<T>{values}.put(position, cuda::std::get<1>(item));
  }
};

/// `own` comes from `compact_and_sync`. No temporary storage outlasts the call.
template <bool UsesOrigins, any_execution Exec, class Sort, dense_flow Flow, class T>
void sort_part(Exec& exec, const Sort& op, const Flow& own, const part_arrays<T>& out) {
  const execution::scratch_scope sorting(exec);
  const sink_limits room = room_for(own.length.bound);
  const auto sorted = op.apply(exec, own, demand<UsesOrigins, true>{});
  if constexpr (UsesOrigins) {
    detail::store(exec, sorted.map(with_origin_step{}), detail::make_sink(out, room));
  } else if constexpr (light_value<T>) {
    detail::store(exec, sorted, detail::make_sink(pointer_writer<T>{out.values}, room));
  } else {
    detail::store(exec, sorted, detail::make_sink(temporary_writer<T>{out.values}, room));
  }
}

/// The move after which each rank has its share of the sorted whole.
template <any_execution Exec, class T, class Before>
move_plan plan_shares(Exec& exec, team& ranks, const T* sorted, index_t items,
                      const partition& shares, const Before& before, const char* op) {
  std::vector<index_t> targets;
  for (int rank = 1; rank < ranks.size(); ++rank) targets.push_back(shares.begin(rank));
  partition leaving;
  for (const index_t cut : mpi::find_cuts(exec, ranks, sorted, items, before, targets, op)) {
    leaving.add_part(cut - leaving.total());
  }
  leaving.add_part(items - leaving.total());
  move_plan plan = plan_by_senders(exec, ranks, leaving);
  if (plan.arriving.total() != shares.items(ranks.rank())) {
    raise(
        {error_kind::size, op,
         "{} items belong on a rank with a share of {}, so the comparator is no strict weak order"},
        plan.arriving.total(), shares.items(ranks.rank()));
  }
  return plan;
}

/// Stores the merge of two runs that start at `first`.
template <class T>
struct put_merged {
  part_arrays<T> from;
  part_arrays<T> to;
  index_t first;

  SLUICE_FN void operator()(const item<T>& in) const {
    temporary_writer<T>{to.values}.put(first + in.position, in.value);
    if (to.origins != nullptr) to.origins[first + in.position] = from.origins[first + in.origin];
  }
};

/// Merges the sorted `runs` of `from`, one for each rank, into `out`. Overwrites `from`.
template <any_execution Exec, class T, class Before>
void merge_pieces(Exec& exec, int ranks, const partition& runs, part_arrays<T> from,
                  const part_arrays<T>& out, const Before& before) {
  const auto start = [&](int run) { return runs.begin(std::min(run, ranks)); };
  part_arrays<T> to = out;
  for (int width = 1; width < ranks; width *= 2) {
    for (int run = 0; run < ranks; run += 2 * width) {
      const execution::scratch_scope merging(exec);
      const index_t first = start(run);
      const auto both = detail::source_flow<true>(pointer_reader<T>{from.values + first},
                                                  {start(run + (2 * width)) - first});
      merge_items(exec, both, extent{start(run + width) - first}, before,
                  put_merged<T>{from, to, first});
    }
    std::swap(from, to);
  }
  if (from.values == out.values) return;
  exec.copy_bytes(out.values, from.values, sizeof(T) * runs.total());
  if (out.origins != nullptr)
    exec.copy_bytes(out.origins, from.origins, sizeof(index_t) * runs.total());
}

/// Replaces the `items` sorted items of `part` by this rank's share of the sorted whole.
template <any_execution Exec, class T, class Before>
void exchange_sorted(Exec& exec, team& ranks, const part_arrays<T>& part, index_t items,
                     const partition& shares, const Before& before, const char* op) {
  const execution::scratch_scope exchanging(exec);
  const move_plan plan = mpi::plan_shares(exec, ranks, part.values, items, shares, before, op);
  part_arrays<T> arrived{mpi::move_array(exec, ranks, part.values, plan), nullptr};
  if (part.origins != nullptr) arrived.origins = mpi::move_array(exec, ranks, part.origins, plan);
  mpi::merge_pieces(exec, ranks.size(), plan.arriving, arrived, part, before);
}

/// This rank's share of the `total` items in order, in `output_arrays`.
template <bool Sized, bool UsesOrigins, any_execution Exec, class Sort, dense_flow Flow,
          class Arrays>
auto sorted_share(Exec& exec, team& ranks, const Sort& op, const Flow& own, index_t total,
                  Arrays& arrays) {
  using value = typename Flow::value_type;
  // The plan cannot know the share, and so whether the destination will serve. It sets nothing
  // aside, as for any length that is read midway.
  const index_t items = exec.is_live() ? own.length.bound : exec.assumed_length(own.length.bound);
  const partition shares = even_parts(exec.is_live() ? total : items * ranks.size(), ranks.size());
  const index_t share = shares.items(ranks.rank());
  const index_t room = max_index(items, share);

  // A longer part would overwrite the destination's tail.
  const part_arrays<value> part{
      room == share ? arrays.template values<value>({share}) : exec.template temporary<value>(room),
      UsesOrigins ? exec.template temporary<index_t>(room) : nullptr};
  detail::zero_if_padded<value>(exec, part.values, sizeof(value) * room);
  mpi::sort_part<UsesOrigins>(exec, op, own.template with_length<true>({items}), part);
  if (ranks.size() > 1) {
    mpi::exchange_sorted(exec, ranks, part, items, shares, mpi::order_of<Exec::memory, value>(op),
                         op.name);
  }

  if constexpr (UsesOrigins) {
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
  check_sort_size(op.name, own.length.bound);
  const index_t total = mpi::count_parts(exec, ranks, own.length.bound).total();
  const extent share{even_parts(total, ranks.size()).items(ranks.rank())};
  const auto shared =
      detail::materialize_arrays(exec, own.template with_length<sized>(share), later,
                                 [&exec, &ranks, op, own, total](auto& arrays) {
                                   return mpi::sorted_share<has_known_count<Flow>, Later::origins>(
                                       exec, ranks, op, own, total, arrays);
                                 });
  if constexpr (Later::feeds_sink) {
    // With the terminal's sink in hand the two code paths need no common type, so a lone rank just
    // sorts.
    auto produce = [&exec, op, own, shared, alone = ranks.size() == 1](const auto& pending,
                                                                       const auto& to) {
      if (alone) {
        detail::store(exec, detail::with_steps_of(pending, op.apply(exec, own, Later{})), to);
      } else {
        detail::store(exec, detail::with_steps_of(pending, shared), to);
      }
    };
    using read = deferred_reader<typename Flow::value_type, decltype(produce)>;
    return own.template with_reader<sized>(read{produce}, share, own.bounds);
  } else {
    return shared;
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI::mpi
