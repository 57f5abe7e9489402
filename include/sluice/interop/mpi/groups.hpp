// group_by and distinct on the whole sequence. Each rank reduces its own part, and sends each
// group's state to the rank that its key hashes to. That one combines them, and answers each with
// the result, and whether it came first. So the traffic follows the number of groups.
#pragma once

#include <sluice/base/search.hpp>
#include <sluice/interop/mpi/reduce.hpp>
#include <sluice/stages/distinct.hpp>
#include <sluice/stages/group_by.hpp>

namespace sluice::detail::inline SLUICE_ABI::mpi {

template <class Packed>
struct owner_step : step {
  std::uint64_t ranks;

  /// Not the tables' seed, which differs between processes.
  SLUICE_FN std::uint32_t operator()(const Packed& key) const {
    return static_cast<std::uint32_t>((detail::hash_of(key, 0) * ranks) >> 32);
  }
};

struct owner_start_step : step {
  const std::uint32_t* owners;
  index_t groups;

  SLUICE_FN index_t operator()(index_t rank) const {
    return detail::partition_point(index_t{0}, groups, [&](index_t i) { return owners[i] < rank; });
  }
};

/// Sorts the positions of some packed keys by the ranks that own them, and plans their move.
template <any_execution Exec, dense_flow Keys>
move_plan plan_by_owner(Exec& exec, team& ranks, const Keys& keys, std::uint32_t* positions) {
  using number = std::uint32_t;
  const execution::scratch_scope sorting(exec);
  const index_t groups = keys.length.bound;
  auto* owners = exec.template temporary<number>(groups);
  const owner_step<typename Keys::value_type> owner{{}, static_cast<std::uint64_t>(ranks.size())};
  detail::sort_columns<unsigned_order<number>>(exec, keys.map(owner),
                                               sort_column<number, own_value>{{}, owners},
                                               position_column{{}, positions});

  const index_t edges = ranks.size() + 1;
  auto* stored = exec.template temporary<index_t>(edges);
  store_items(exec,
              detail::source_flow<true>(position_reader{}, {edges})
                  .map(owner_start_step{{}, owners, groups}),
              detail::make_sink(pointer_writer<index_t>{stored}, room_for(edges)));
  auto starts = mpi::download(exec, stored, edges);
  partition leaving;
  for (int rank = 0; rank < ranks.size(); ++rank)
    leaving.add_part(starts[rank + 1].get() - starts[rank].get());
  return plan_by_senders(exec, ranks, leaving);
}

/// Takes a group's packed key, and gives what its owner needs.
template <reader States>
struct partial_step : step {
  static constexpr bool reads_origin = true;

  States states;
  int rank;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class Packed>
  SLUICE_FN key_partial<Packed, read_t<States>> operator()(const Packed& key, index_t group) const {
    auto state = states(group).value;
    mpi::rank_ties(state, rank);
    return {group, state, key};
  }
};

template <class Result>
struct answer {
  index_t group;  // the sender's number for it, or -1 if an earlier rank has the key
  Result result;
};

template <class Groups, reader Results>
struct answer_step : step {
  static constexpr bool reads_position = true;

  Groups groups;
  Results results;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class Partial>
  SLUICE_FN answer<read_t<Results>> operator()(const Partial& asked, index_t position) const {
    const index_t group = groups.group_of(asked.key);
    return {groups.firsts(group) == position ? asked.position : -1, results(group).value};
  }
};

template <class Result>
struct file_answer {
  const std::uint32_t* positions;
  Result* results;
  bool* is_first;

  SLUICE_FN void operator()(const item<answer<Result>>& in) const {
    is_first[positions[in.position]] = in.value.group >= 0;
    if (in.value.group >= 0) temporary_writer<Result>{results}.put(in.value.group, in.value.result);
  }
};

struct flagged_position_step : step {
  static constexpr bool reads_value = false;
  static constexpr bool reads_position = true;

  const bool* flags;

  template <class T>
  SLUICE_FN bool operator()(const T& /*value*/, index_t position) const {
    return flags[position];
  }
};

/// `reduce_by_hash` for the whole sequence. Each rank gets the keys that first appear on it.
template <any_execution Exec, any_flow Flow, class Key, reducer Reducer>
auto reduce_by_hash(Exec& exec, team& ranks, const Flow& in, const Key& key, const Reducer& fold,
                    const char* op) {
  using result = typename Reducer::result;
  const auto stop_short = []<reducer Inner>(const Inner& inner) {
    return unfinished<Inner>{inner};
  };
  const auto local = detail::reduce_by_hash(exec, in, key, detail::adapt_reducers(fold, stop_short),
                                            unbounded, op);
  const index_t groups = exec.read_length(local.firsts.length);
  const auto firsts = local.firsts.template with_length<true>({groups});
  auto* results = exec.template temporary<result>(groups);
  auto* is_first = exec.template temporary<bool>(groups);
  {
    const execution::scratch_scope asking(exec);
    const auto keys = detail::renumbered(detail::packed_keys(firsts.map(key)), std::array{groups});
    auto* positions = exec.template temporary<std::uint32_t>(groups);
    const move_plan plan = mpi::plan_by_owner(exec, ranks, keys, positions);
    const auto by_owner = detail::pick_items<true>(keys, sorted_position{positions}, {groups});
    const auto asked = mpi::move_values(
        exec, ranks,
        by_owner.map(partial_step<decltype(local.results)>{{}, local.results, ranks.rank()}), plan);

    const extent length{plan.arriving.total()};
    const key_partials<typename decltype(keys)::value_type, typename Reducer::state> partials{
        asked.data, length};
    const auto owned = detail::reduce_partials(exec, partials, fold, unbounded, length, op);
    const answer_step<decltype(owned.first), decltype(owned.second)> reply{
        {}, owned.first, owned.second};
    const auto answers = mpi::move_values(
        exec, ranks, detail::source_flow<true>(asked, length).map(reply), plan.reversed());
    for_each_item(exec, detail::source_flow<true>(answers, {groups}),
                  file_answer<result>{positions, results, is_first});
  }
  const auto kept = detail::compact(exec, firsts.filter(flagged_position_step{{}, is_first}), op);
  using read = picked_reader<pointer_reader<result>, listed_position<position_array>>;
  return detail::make_keyed(kept, read{{results}, {detail::kept_positions(kept)}});
}

template <any_execution Exec, class KeyFn, class... Aggregates, any_flow Flow, any_demand Later>
auto apply_across(Exec& exec, team& ranks, const group_by_stage<KeyFn, Aggregates...>& op,
                  const Flow& in, const Later& /*later*/) {
  return op.rows(exec, mpi::with_whole_bound(exec, ranks, in),
                 [&](const auto& key, const auto& fold) {
                   return mpi::reduce_by_hash(exec, ranks, in, key, fold, op.name);
                 });
}

template <any_execution Exec, class KeyFn, any_flow Flow, any_demand Later>
auto apply_across(Exec& exec, team& ranks, const distinct_stage<KeyFn>& op, const Flow& in,
                  const Later& /*later*/) {
  auto key = detail::key_of<Exec::memory, typename Flow::value_type>(op.key_fn);
  if constexpr (check_hash_key<step_result_t<decltype(key), typename Flow::value_type>>()) {
    return mpi::reduce_by_hash(exec, ranks, in, key, count_reducer{}, op.name).firsts;
  } else {
    return in;
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI::mpi
