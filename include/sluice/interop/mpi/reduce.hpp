// Reductions of the whole sequence. Every rank folds all the ranks' states in the same order, and
// so gets the same bits.
#pragma once

#include <sluice/algorithms/reduce/branches.hpp>
#include <sluice/interop/mpi/parts.hpp>
#include <sluice/interop/mpi/select_rank.hpp>
#include <sluice/terminals/count.hpp>

namespace sluice::detail::inline SLUICE_ABI::mpi {

/// Stops short of the result.
template <reducer Reducer>
struct unfinished : Reducer {
  using result = typename Reducer::state;

  SLUICE_DETAIL_MAY_CALL_HOST
  [[nodiscard]] SLUICE_FN static result finish(const result& reached) { return reached; }
};

/// Positions break ties within a part. Between parts, the rank does.
SLUICE_DETAIL_MAY_CALL_HOST
template <class State>
SLUICE_FN void rank_ties([[maybe_unused]] State& reached, [[maybe_unused]] int rank) {
  if constexpr (requires { reached.renumber(rank); }) reached.renumber(rank);
}

template <std::size_t I = 0, class... States>
SLUICE_FN void rank_ties([[maybe_unused]] cuda::std::tuple<States...>& reached,
                         [[maybe_unused]] int rank) {
  if constexpr (I < sizeof...(States)) {
    mpi::rank_ties(cuda::std::get<I>(reached), rank);
    mpi::rank_ties<I + 1>(reached, rank);
  }
}

/// Folds the ranks' states, on one thread.
template <reducer Reducer>
struct in_rank_order : Reducer {
  SLUICE_DETAIL_MAY_CALL_HOST
  template <reader States>
  [[nodiscard]] SLUICE_FN typename Reducer::state whole(const States& states, index_t ranks) const {
    auto total = this->identity();
    for (int rank = 0; rank < ranks; ++rank) {
      auto part = states(rank).value;
      mpi::rank_ties(part, rank);
      total = this->combine(total, part);
    }
    return total;
  }
};

/// Writes the state of this rank's part.
template <any_execution Exec, class Bound, class State>
void reduce_part(Exec& exec, const Bound& local, State* out) {
  detail::reduce_flow(exec, local.terms, unfinished<decltype(local.fold)>{local.fold}, out);
}

/// The bound on the items of the whole sequence, as that of this rank's flow.
template <any_flow Flow>
Flow with_whole_bound(execution& exec, team& ranks, Flow in) {
  index_t total = 0;
  for (const index_t part : mpi::gather_after(exec, ranks, in.length.bound))
    total += min_index(part, unbounded - total);
  in.length.bound = total;
  return in;
}

/// What this rank folds, and how.
template <any_execution Exec, any_flow Flow, reduction Reduction>
auto bind_part(Exec& exec, [[maybe_unused]] team& ranks, const Flow& in, const Reduction& what) {
  if constexpr (selection<Reduction>) {
    auto bound =
        detail::make_bound(mpi::select_rank(exec, ranks, in, what.rank_among, Reduction::name),
                           what.template reducer_for<Exec::memory, typename Flow::value_type>());
    if constexpr (!lacks_fallback<decltype(bound.fold)>) bound.bounds = in.bounds;
    return bound;
  } else if constexpr (requires { Reduction::binds_itself; }) {
    // It may hold a count, whose bound is that of the whole.
    auto bound = detail::bind_reduction(exec, mpi::with_whole_bound(exec, ranks, in), what);
    bound.terms.length = in.length;
    return bound;
  } else {
    return detail::bind_reduction(exec, in, what);
  }
}

/// `Reduction` over all parts, folded beside the data.
template <reduction Reduction>
struct global_reduction {
  static constexpr const char* name = Reduction::name;
  static constexpr part_traits traits = Reduction::traits;
  static constexpr bool binds_itself = true;

  Reduction what;
  team* ranks;

  template <bool NeverEmpty, any_execution Exec, any_flow Flow>
  auto bind(Exec& exec, const Flow& in) const {
    const auto local = mpi::bind_part(exec, *ranks, in, what);
    using state = typename decltype(local.fold)::state;
    auto* own = detail::zeroed_if_padded<state>(exec, 1);
    mpi::reduce_part(exec, local, own);
    auto states = mpi::gather_after(exec, *ranks, mpi::download(exec, own));
    auto bounds = local.bounds;
    if constexpr (std::is_same_v<Reduction, count_reduction>) {
      index_t total = 0;
      for (auto& part : states) total = checked_sum(name, total, part.get());
      bounds = {max_index(total, in.length.bound)};
    }
    auto whole = detail::make_bound(
        detail::source_flow<true>(pointer_reader<state>{mpi::upload(exec, std::move(states))},
                                  {ranks->size()}),
        in_rank_order<decltype(local.fold)>{local.fold});
    whole.bounds = bounds;
    return whole;
  }
};

/// A reduction that returns its value. The common ones add one exchange to the local pipeline,
/// and no launch or copy.
template <reduction Reduction>
struct global_reduction_terminal : terminal_tag {
  static constexpr const char* name = Reduction::name;
  static constexpr part_traits traits = Reduction::traits;
  static constexpr bool synchronizes = true;

  Reduction what;
  team* ranks;

  template <any_execution Exec, any_pipeline Pipeline>
  auto launch(Exec& exec, const Pipeline& items) const {
    using flow = decltype(items.template open_for<global_reduction_terminal>(exec));
    using folder = decltype(mpi::bind_part(exec, *ranks, std::declval<const flow&>(), what).fold);
    using state = typename folder::state;
    // Wherever the pipeline runs, the host can fold states that involve no function of the user's.
    if constexpr (builtin_reducer<folder> && sizeof(state) <= pinned_result_bytes) {
      auto* own = static_cast<state*>(exec.pinned_result());
      const auto local = mpi::bind_part(
          exec, *ranks, items.template open_for<global_reduction_terminal>(exec), what);
      mpi::reduce_part(exec, local, own);
      return [this, own, fold = local.fold] { return finish(fold, *own); };
    } else {
      return reduction_terminal<global_reduction<Reduction>>{{}, {what, ranks}}.launch(exec, items);
    }
  }

  template <reducer Reducer>
  [[nodiscard]] auto finish(const Reducer& fold, const typename Reducer::state& own) const {
    auto states = ranks->gather(raw<typename Reducer::state>::of(own));
    ranks->conclude_early();
    const pointer_reader<typename Reducer::state> read{&states.front().get()};
    return detail::host_result<Reducer>(
        fold.finish(in_rank_order<Reducer>{fold}.whole(read, ranks->size())));
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI::mpi
