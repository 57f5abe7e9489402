// What each terminal does on a shard. All of them wait, so that a fault is known before the ranks
// part.
#pragma once

#include <sluice/interop/mpi/reduce.hpp>
#include <sluice/interop/mpi/stages.hpp>
#include <sluice/terminals/append_to.hpp>
#include <sluice/terminals/explain.hpp>
#include <sluice/terminals/for_each.hpp>
#include <sluice/terminals/histogram.hpp>
#include <sluice/terminals/into_rows.hpp>
#include <sluice/terminals/partition_into.hpp>
#include <sluice/terminals/print.hpp>
#include <sluice/terminals/scatter.hpp>

namespace sluice::detail::inline SLUICE_ABI::mpi {

template <terminal Terminal>
struct awaited : terminal_tag {
  static constexpr const char* name = Terminal::name;
  static constexpr part_traits traits = Terminal::traits;
  static constexpr bool synchronizes = true;

  Terminal end;

  template <any_execution Exec, any_pipeline Pipeline>
  auto launch(Exec& exec, const Pipeline& items) const {
    end.launch(exec, items);
    return [] {};
  }
};

template <class Bound>
struct whole_histogram : histogram_terminal<Bound> {
  team* ranks;

  template <any_execution Exec, any_pipeline Pipeline>
  auto launch(Exec& exec, const Pipeline& items) const {
    return [this, fetch = histogram_terminal<Bound>::launch(exec, items)]() mutable {
      auto counts = fetch();
      ranks->add_up(counts, this->name);
      ranks->conclude_early();
      return counts;
    };
  }
};

/// The terminals that store or visit items see this rank's part.
template <terminal Terminal>
auto shard_terminal(const Terminal& end, team& /*ranks*/) {
  static_assert(
      one_of<Terminal, explain_terminal, excerpt_terminal> ||
          instance_of<Terminal, to_terminal, into_terminal, append_terminal, for_each_terminal,
                      scatter_terminal, into_rows_terminal, partition_terminal>,
      "sluice: shards do not know this terminal, which would see one rank's items alone; "
      "collect(root) the items into a container first.");
  if constexpr (Terminal::synchronizes) {
    return end;
  } else {
    return awaited<Terminal>{{}, end};
  }
}

template <class Reduction>
auto shard_terminal(const reduction_terminal<Reduction>& end, team& ranks) {
  return global_reduction_terminal<Reduction>{{}, end.what, &ranks};
}

template <class Reduction, class Ref>
auto shard_terminal(const stored_reduction_terminal<Reduction, Ref>& end, team& ranks) {
  return awaited<stored_reduction_terminal<global_reduction<Reduction>, Ref>>{
      {}, {{}, {end.what, &ranks}, end.place}};
}

template <class Bound>
auto shard_terminal(const histogram_terminal<Bound>& end, team& ranks) {
  return whole_histogram<Bound>{end, &ranks};
}

template <terminal End>
auto shard_terminal(const explained_terminal<End>& explained, team& ranks) {
  auto end = mpi::shard_terminal(explained.end, ranks);
  return explained_terminal<decltype(end)>{{}, std::move(end)};
}

}  // namespace sluice::detail::inline SLUICE_ABI::mpi
