// Finds exactly where given positions of the sorted whole cut each rank's sorted part.
//
// In each round, every rank samples the stretch of its part that a cut may still lie in. All ranks
// count their items before each sample, and the sums say on which side of the cut it is. Ties go by
// rank and then by position, so the cuts are exact even if every key is the same.
#pragma once

#include <sluice/base/search.hpp>
#include <sluice/flow/grouping.hpp>
#include <sluice/interop/mpi/parts.hpp>

namespace sluice::detail::inline SLUICE_ABI::mpi {

/// The samples of all ranks in one round, unless there are more cuts times ranks.
inline constexpr index_t samples_a_round = 2048;

template <class T>
struct sample {
  index_t position;  // in its rank's part; -1 for none
  raw<T> value;

  [[nodiscard]] SLUICE_FN const T& get() const { return *reinterpret_cast<const T*>(&value); }
};

template <reader Sorted, class T = read_t<Sorted>>
struct take_sample {
  Sorted sorted;
  const index_t* positions;
  sample<T>* samples;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN void operator()(const item<index_t>& in) const {
    const index_t position = positions[in.value];
    samples[in.value].position = position;
    if (position >= 0)
      temporary_writer<T>{reinterpret_cast<T*>(&samples[in.value].value)}.put(
          0, sorted(position).value);
  }
};

/// Takes the number of a sample, and gives how many of this rank's items come before that.
template <reader Sorted, class Before, class T = read_t<Sorted>>
struct count_before_step : step {
  Sorted sorted;
  index_t items;
  const sample<T>* samples;
  index_t samples_a_rank;
  int rank;
  Before before;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN index_t operator()(index_t number) const {
    const sample<T>& other = samples[number];
    const index_t its_rank = number / samples_a_rank;
    if (other.position < 0) return 0;
    if (its_rank == rank) return other.position;
    return detail::partition_point(index_t{0}, items, [&](index_t i) {
      const T own = sorted(i).value;
      return rank < its_rank ? !before(other.get(), own) : before(own, other.get());
    });
  }
};

/// Up to `count` positions of each stretch, evenly spaced, and -1 in the other places.
inline std::vector<raw<index_t>> spread_over(const std::vector<interval>& stretches,
                                             index_t count) {
  std::vector<raw<index_t>> positions;
  for (const interval& open : stretches) {
    const index_t taken = min_index(count, open.size());
    for (index_t i = 0; i < count; ++i) {
      positions.push_back(raw<index_t>::of(
          i < taken ? open.begin + (open.size() * ((2 * i) + 1) / (2 * taken)) : -1));
    }
  }
  return positions;
}

/// One round. Gives false if no rank had anything left to sample.
template <any_execution Exec, reader Sorted, class Before>
bool narrow_cuts(Exec& exec, team& ranks, const Sorted& sorted, index_t items, const Before& before,
                 const std::vector<index_t>& targets, std::vector<interval>& open, const char* op) {
  using value = read_t<Sorted>;
  const execution::scratch_scope round(exec);
  const index_t a_cut = max_index(1, samples_a_round / (std::ssize(targets) * ranks.size()));
  const index_t a_rank = a_cut * std::ssize(targets);
  auto* own = exec.template temporary<sample<value>>(a_rank);
  exec.zero_bytes(own, sizeof(sample<value>) * a_rank);
  for_each_item(exec, detail::source_flow<true>(position_reader{}, {a_rank}),
                take_sample<Sorted>{sorted, mpi::upload(exec, spread_over(open, a_cut)), own});
  auto all = ranks.gather_lists(mpi::download(exec, own, a_rank));
  if (std::ranges::all_of(all, [](auto& each) { return each.get().position < 0; })) return false;

  const index_t count = std::ssize(all);
  auto* stored = exec.template temporary<index_t>(count);
  const count_before_step<Sorted, Before> counter{
      {}, sorted, items, mpi::upload(exec, all), a_rank, ranks.rank(), before};
  store_items(exec, detail::source_flow<true>(position_reader{}, {count}).map(counter),
              detail::make_sink(pointer_writer<index_t>{stored}, room_for(count)));
  auto here = mpi::download(exec, stored, count);
  std::vector<index_t> everywhere(here.size());
  std::ranges::transform(here, everywhere.begin(), [](auto& each) { return each.get(); });
  ranks.add_up(everywhere, op);

  for (index_t i = 0; i < count; ++i) {
    if (all[i].get().position < 0) continue;
    const index_t cut = i % a_rank / a_cut;
    // Clamped, so that a comparator which is no order still comes to an end.
    if (everywhere[i] < targets[cut]) {
      open[cut].begin = open[cut].clamp(here[i].get() + (i / a_rank == ranks.rank() ? 1 : 0));
    } else {
      open[cut].end = open[cut].clamp(here[i].get());
    }
  }
  return true;
}

/// For each of the rising `targets`, how many of this rank's items are among that many first ones.
template <any_execution Exec, reader Sorted, class Before>
std::vector<index_t> find_cuts(Exec& exec, team& ranks, const Sorted& sorted, index_t items,
                               const Before& before, const std::vector<index_t>& targets,
                               const char* op) {
  exec.note_call("MPI_Allgather and MPI_Allreduce, of samples");
  std::vector<interval> open(targets.size(), {0, items});
  for (bool goes_on = exec.is_live() && !targets.empty(); goes_on;) {
    goes_on = mpi::narrow_cuts(exec, ranks, sorted, items, before, targets, open, op);
  }
  std::vector<index_t> cuts;
  cuts.reserve(open.size());
  for (const interval& cut : open)
    cuts.push_back(max_index(cut.begin, cuts.empty() ? 0 : cuts.back()));
  return cuts;
}

}  // namespace sluice::detail::inline SLUICE_ABI::mpi
