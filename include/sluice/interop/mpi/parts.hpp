// What the stages that span the ranks share: part lengths, and single values to and from the host.
#pragma once

#include <iterator>
#include <memory>
#include <sluice/algorithms/compact.hpp>
#include <sluice/interop/mpi/team.hpp>
#include <sluice/runtime/padding.hpp>
#include <vector>

namespace sluice::detail::inline SLUICE_ABI::mpi {

/// Every rank's `own`, once this rank's work so far has ended without a fault. The plan sends
/// nothing, and takes the other ranks to be empty.
template <class T>
std::vector<T> gather_after(execution& exec, team& ranks, const T& own) {
  if (exec.is_live()) {
    exec.wait();
    return ranks.gather(own);
  }
  exec.note_call("MPI_Allgather");
  std::vector<T> alone(static_cast<std::size_t>(ranks.size()));
  alone[ranks.rank()] = own;
  return alone;
}

/// Which positions of the whole sequence each rank holds.
class partition {
 public:
  void add_part(index_t items) { starts_.push_back(checked_sum("shard", total(), items)); }

  [[nodiscard]] index_t begin(int rank) const { return starts_[rank]; }
  [[nodiscard]] index_t end(int rank) const { return starts_[rank + 1]; }
  [[nodiscard]] index_t items(int rank) const { return end(rank) - begin(rank); }
  [[nodiscard]] index_t total() const { return starts_.back(); }

  /// How many of the sequence's first `n` items `rank` holds.
  [[nodiscard]] index_t among_first(index_t n, int rank) const {
    return min_index(max_index(n - begin(rank), 0), items(rank));
  }

 private:
  std::vector<index_t> starts_{0};
};

/// The parts as `rebalance()` leaves them.
inline partition even_parts(index_t total, int ranks) {
  partition parts;
  for (int rank = 0; rank < ranks; ++rank)
    parts.add_part((total / ranks) + (rank < total % ranks ? 1 : 0));
  return parts;
}

inline partition count_parts(execution& exec, team& ranks, index_t own_items) {
  partition parts;
  for (const index_t items : mpi::gather_after(exec, ranks, own_items)) parts.add_part(items);
  return parts;
}

/// The first `limit` survivors, with no gaps, and with their number as the bound.
template <any_execution Exec, any_flow Flow>
auto compact_and_sync(Exec& exec, const Flow& in, const char* op, index_t limit = unbounded) {
  const auto dense = detail::compact<true>(exec, in, op, limit);
  return dense.template with_length<true>({min_index(exec.read_length(dense.length), limit)});
}

template <class T>
raw<T> download(execution& exec, const T* value) {
  const auto copy = std::make_shared<raw<T>>();
  exec.keep(copy);
  exec.copy_bytes(copy.get(), value, sizeof(T));
  exec.wait();
  return *copy;
}

template <class T>
std::vector<raw<T>> download(execution& exec, const T* values, index_t count) {
  const auto copy = std::make_shared<std::vector<raw<T>>>(static_cast<std::size_t>(count));
  exec.keep(copy);
  exec.copy_bytes(copy->data(), values, copy->size() * sizeof(T));
  exec.wait();
  return std::move(*copy);
}

template <class T>
const T* upload(execution& exec, std::vector<raw<T>> values) {
  T* room = exec.temporary<T>(std::ssize(values));
  const auto kept = std::make_shared<const std::vector<raw<T>>>(std::move(values));
  exec.keep(kept);
  exec.copy_bytes(room, kept->data(), kept->size() * sizeof(T));
  return room;
}

/// The length of a part and, unless that is 0, the value at one of its ends.
template <class T>
struct edge {
  index_t items = 0;
  raw<T> value;
};

template <reader Reader>
struct copy_value {
  Reader read;
  index_t position;
  read_t<Reader>* out;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN void operator()() const {
    const Reader own = read;
    ::new (static_cast<void*>(out)) read_t<Reader>(own(position).value);
  }
};

/// Every rank's edge, at the `position` that it names.
template <any_execution Exec, reader Reader>
auto gather_edges(Exec& exec, team& ranks, const Reader& read, index_t items, index_t position) {
  using value = read_t<Reader>;
  edge<value> own{items, {}};
  auto* copy = detail::zeroed_if_padded<value>(exec, 1);
  if (items != 0) {
    single_task(exec, copy_value<Reader>{read, position, copy});
    own.value = mpi::download(exec, copy);
  }
  return mpi::gather_after(exec, ranks, own);
}

}  // namespace sluice::detail::inline SLUICE_ABI::mpi
