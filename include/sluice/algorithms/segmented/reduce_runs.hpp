// The key and the total of each run of equal keys.
#pragma once

#include <sluice/algorithms/column_of.hpp>
#include <sluice/algorithms/materialize.hpp>
#include <sluice/algorithms/segmented/equal_key_runs.hpp>
#include <sluice/algorithms/segmented/segmented_reduce.hpp>
#include <sluice/backend/segmented.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Adds zero to each total, as a sum starts from it: a run of -0.0 would stay negative.
template <writer Writer>
struct sum_writer {
  using value_type = typename Writer::value_type;
  Writer out;

  SLUICE_FN void put(index_t run, value_type pair) const {
    auto& total = cuda::std::get<1>(pair);
    total = default_plus{}(std::remove_reference_t<decltype(total)>{}, total);
    out.put(run, pair);
  }
};

/// Takes the position at which each run starts, and its total.
template <class Total>
struct run_arrays {
  using value_type = cuda::std::tuple<index_t, Total>;
  position_array starts;
  Total* totals;

  SLUICE_FN void put(index_t run, const value_type& pair) const {
    starts.put(run, cuda::std::get<0>(pair));
    temporary_writer<Total>{totals}.put(run, cuda::std::get<1>(pair));
  }
};

/// `Partial` holds the total of a thousand values.
template <class Total, class Partial = Total, any_execution Exec, dense_flow Pairs, class Op,
          any_demand Later>
auto reduce_runs_in_one_pass(Exec& exec, const Pairs& unbounded_pairs, const Op& op,
                             const Later& /*later*/, const char* name) {
  const auto pairs = detail::with_host_bound(exec, unbounded_pairs, name);
  const auto keys = detail::keys_of(pairs);
  auto* count = exec.template temporary<index_t>(1);
  const extent runs{pairs.length.bound, count};
  const auto reduce =
      [&exec, count, pairs,
       bound = detail::bind_op<Exec::memory, Total>(op)]<class Writer>(const Writer& out) {
        constexpr run_label label = Later::origins ? run_label::position : run_label::key;
        const auto keys = detail::column_of<0>(pairs);
        const auto values = detail::column_of<1>(pairs);
        if constexpr (widens<Op> && builtin_for<Op, Total>) {
          reduce_keyed<label, Partial, Total>(exec, keys, values, bound, sum_writer<Writer>{out},
                                              count);
        } else {
          reduce_keyed<label, Partial, Total>(exec, keys, values, bound, out, count);
        }
      };
  auto results = [&] {
    if constexpr (Later::origins) {
      const run_arrays<Total> out{position_array::allocate(exec, runs.bound, runs.bound),
                                  exec.template temporary<Total>(runs.bound)};
      reduce(out);
      return detail::pair_keys_with(
          detail::pick_items<false>(keys, listed_position<position_array>{out.starts}, runs),
          pointer_reader<Total>{out.totals});
    } else {
      // A terminal that waits asks for the length before it has a sink.
      return detail::materialize<cuda::std::tuple<typename decltype(keys)::value_type, Total>>(
          exec, keys.template with_length<false>(runs), demand < false,
          Later::feeds_sink && !Exec::synchronizes > {}, reduce);
    }
  }();
  results.bounds = detail::join_bounds(keys.bounds, total_bounds<Total, widens<Op>>());
  // Later checks that go by the bound must not depend on the data.
  results.length.bound = unbounded_pairs.length.bound;
  return results;
}

/// Gives (key, total) items, with the origins of the runs' first keys.
template <class Total, any_execution Exec, dense_flow Pairs, class Op, any_demand Later>
auto reduce_runs(Exec& exec, const Pairs& pairs, const Op& op, const Later& later,
                 const char* name) {
  using key = cuda::std::tuple_element_t<0, typename Pairs::value_type>;
  if constexpr (folds_runs_in_one_pass<Exec, key, Total>) {
    return detail::reduce_runs_in_one_pass<Total>(exec, pairs, op, later, name);
  } else {
    const auto [firsts, runs] = detail::find_runs(exec, detail::keys_of(pairs), name);
    const auto values = detail::cast_items<Total>(detail::values_of(pairs));
    const auto fold = detail::reducer_of<Exec::memory, Total, true>(op);
    auto totals = detail::reduce_segments(exec, detail::make_segments<false>(values, runs), firsts,
                                          fold, later, name);
    totals.bounds = total_bounds<Total, widens<Op>>();
    return detail::with_keys(totals, firsts);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
