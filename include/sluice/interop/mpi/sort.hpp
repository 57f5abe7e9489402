// Sorts of the whole sequence. Each rank sorts its part, cuts it where the ranks' shares meet,
// sends each piece once, and merges what it gets. The pieces arrive in rank order, so that is
// stable. The items go back and forth between two arrays, of which one may be the destination.
#pragma once

#include <sluice/algorithms/sort/sort_stage.hpp>
#include <sluice/backend/merge.hpp>
#include <sluice/interop/mpi/part_arrays.hpp>
#include <sluice/interop/mpi/splitters.hpp>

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

/// `own` comes from `compact_and_sync`. No temporary storage outlasts the call.
template <bool UsesOrigins, any_execution Exec, class Sort, dense_flow Flow, class Part>
void sort_part(Exec& exec, const Sort& op, const Flow& own, const Part& out) {
  const execution::scratch_scope sorting(exec);
  out.fill(exec, op.apply(exec, own, demand<UsesOrigins, true>{}), room_for(own.length.bound));
}

/// The move after which each rank has its share of the sorted whole.
template <any_execution Exec, reader Sorted, class Before>
move_plan plan_shares(Exec& exec, team& ranks, const Sorted& sorted, index_t items,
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

template <class Part>
Part skip_items(Part part, index_t items) {
  part.each([&](auto*& array) { array += items; });
  return part;
}

template <class Part>
struct put_merged {
  Part from;
  Part to;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN void operator()(const item<T>& in) const {
    to.put(item<T>{in.value, from.read()(in.origin).origin, in.position});
  }
};

/// Two neighbouring runs, as `merge_items` reads them.
template <reader Items>
struct run_pair_reader {
  Items items;
  index_t split;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN auto operator()(index_t position) const { return items(position); }
  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN read_t<Items> front_value(index_t i) const { return items(i).value; }
  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN read_t<Items> back_value(index_t i) const {
    return items(split + i).value;
  }
};

/// Merges the sorted `runs` of `from`, one for each rank, into `to`. Overwrites `from`.
template <any_execution Exec, class Part, class Before>
void merge_pieces(Exec& exec, int ranks, const partition& runs, Part from, Part to,
                  const Before& before) {
  const auto start = [&](int run) { return runs.begin(std::min(run, ranks)); };
  bool is_home = false;  // whether the items are in the first `to`
  for (int width = 1; width < ranks; width *= 2) {
    for (int run = 0; run < ranks; run += 2 * width) {
      const execution::scratch_scope merging(exec);
      const index_t first = start(run);
      const put_merged<Part> put{mpi::skip_items(from, first), mpi::skip_items(to, first)};
      const extent length{start(run + (2 * width)) - first};
      const run_pair_reader<decltype(put.from.read())> pair{put.from.read(),
                                                            start(run + width) - first};
      merge_items(exec, detail::source_flow<true>(pair, length), extent{pair.split}, before, put);
    }
    std::swap(from, to);
    is_home = !is_home;
  }
  if (is_home) return;
  to.each(
      [&]<class T>(T* copy, const T* merged) {
        exec.copy_bytes(copy, merged, sizeof(T) * runs.total());
      },
      from);
}

/// Replaces the `items` sorted items of `part` by this rank's share of the sorted whole.
template <any_execution Exec, class Part, class Before>
void exchange_sorted(Exec& exec, team& ranks, const Part& part, index_t items,
                     const partition& shares, const Before& before, const char* op) {
  const execution::scratch_scope exchanging(exec);
  const move_plan plan = mpi::plan_shares(exec, ranks, part.read(), items, shares, before, op);
  Part received = part;
  received.each([&](auto*& array) { array = mpi::move_array(exec, ranks, array, plan); });
  mpi::merge_pieces(exec, ranks.size(), plan.arriving, received, part, before);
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
  const auto order = mpi::order_of<Exec::memory, value>(op);
  using layout = part_arrays<value, decltype(order.key), UsesOrigins>;

  // A longer part would overwrite the destination's tail.
  output_arrays<no_steps, temporary_writer<std::byte>> temporaries(exec, {});
  auto part =
      room == share ? layout::take(exec, arrays, room) : layout::take(exec, temporaries, room);
  part.each([&]<class T>(T* array) { detail::zero_if_padded<T>(exec, array, sizeof(T) * room); });
  mpi::sort_part<UsesOrigins>(exec, op, own.template with_length<true>({items}), part);
  if (ranks.size() > 1) mpi::exchange_sorted(exec, ranks, part, items, shares, order, op.name);
  return own.template with_reader<Sized>(part.read(), {share}, own.bounds);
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
