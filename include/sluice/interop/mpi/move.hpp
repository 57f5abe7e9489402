// Moves items between ranks. Unless the user asks, device data goes through the host, which any MPI
// can send.
#pragma once

#include <memory>
#include <sluice/flow/grouping.hpp>
#include <sluice/interop/mpi/parts.hpp>
#include <sluice/stages/indices.hpp>
#include <sluice/terminals/to.hpp>
#include <vector>

namespace sluice::detail::inline SLUICE_ABI::mpi {

/// Which of this rank's items go to each rank, and which of its new ones come from each.
struct move_plan {
  partition leaving;
  partition arriving;

  [[nodiscard]] move_plan reversed() const { return {arriving, leaving}; }
};

/// For items that keep their order in the whole sequence.
inline move_plan plan_in_order(const team& ranks, const partition& from, const partition& to) {
  const auto shared = [&](int sender, int receiver) {
    return interval{from.begin(sender), from.end(sender)}
        .clip({to.begin(receiver), to.end(receiver)})
        .size();
  };
  move_plan plan;
  for (int peer = 0; peer < ranks.size(); ++peer) {
    plan.leaving.add_part(shared(ranks.rank(), peer));
    plan.arriving.add_part(shared(peer, ranks.rank()));
  }
  return plan;
}

/// For items of which only the senders know where they go.
inline move_plan plan_by_senders(execution& exec, team& ranks, const partition& leaving) {
  exec.note_call("MPI_Alltoall");
  if (!exec.is_live()) return {leaving, leaving};
  std::vector<index_t> counts;
  counts.reserve(ranks.size());
  for (int peer = 0; peer < ranks.size(); ++peer) counts.push_back(leaving.items(peer));
  exec.wait();
  move_plan plan{leaving, {}};
  for (const index_t items : ranks.trade(counts)) plan.arriving.add_part(items);
  return plan;
}

/// One rank's array, cut into a message for each peer.
struct cut_array {
  std::vector<message> foreign;
  message own{};

  cut_array(const team& ranks, void* data, index_t item_bytes, const partition& by_peer) {
    for (int peer = 0; peer < ranks.size(); ++peer) {
      if (by_peer.items(peer) == 0) continue;
      const message piece{peer, static_cast<std::byte*>(data) + (by_peer.begin(peer) * item_bytes),
                          by_peer.items(peer) * item_bytes};
      if (peer == ranks.rank()) {
        own = piece;
      } else {
        foreign.push_back(piece);
      }
    }
  }
};

/// Messages of the same sizes in host memory, which lasts until the execution ends.
inline std::vector<message> host_copies(execution& exec, std::vector<message> pieces) {
  for (message& piece : pieces) {
    const std::shared_ptr<void> room(::operator new(static_cast<std::size_t>(piece.bytes)),
                                     [](void* block) { ::operator delete(block); });
    exec.keep(room);
    piece.data = static_cast<std::byte*>(room.get());
  }
  return pieces;
}

inline void copy_messages(execution& exec, const std::vector<message>& to,
                          const std::vector<message>& from) {
  for (std::size_t i = 0; i < to.size(); ++i) {
    exec.copy_bytes(to[i].data, from[i].data, static_cast<std::size_t>(to[i].bytes));
  }
}

inline void move_bytes(execution& exec, team& ranks, memory_space memory, const cut_array& leaving,
                       const cut_array& arriving) {
  const bool staged = memory != memory_space::host && !channel::takes_device_memory();
  const auto sends = staged ? host_copies(exec, leaving.foreign) : leaving.foreign;
  const auto receives = staged ? host_copies(exec, arriving.foreign) : arriving.foreign;
  exec.copy_bytes(arriving.own.data, leaving.own.data, static_cast<std::size_t>(leaving.own.bytes));
  if (staged) copy_messages(exec, sends, leaving.foreign);
  exec.wait();
  ranks.transfer(sends, receives);
  if (staged) copy_messages(exec, arriving.foreign, receives);
}

/// Gives this rank's new items, in scratch.
template <any_execution Exec, class T>
T* move_array(Exec& exec, team& ranks, T* leaving, const move_plan& plan) {
  auto* arriving = exec.template temporary<T>(plan.arriving.total());
  exec.note_call("MPI_Isend and MPI_Irecv");
  if (exec.is_live()) {
    constexpr index_t bytes = sizeof(raw<T>);
    mpi::move_bytes(exec, ranks, Exec::memory, cut_array(ranks, leaving, bytes, plan.leaving),
                    cut_array(ranks, arriving, bytes, plan.arriving));
  }
  return arriving;
}

/// This rank's new part of the values of `own`.
template <any_execution Exec, dense_flow Flow>
auto move_values(Exec& exec, team& ranks, const Flow& own, const move_plan& plan) {
  using value = typename Flow::value_type;
  const index_t items = own.length.bound;
  auto* leaving = detail::zeroed_if_padded<value>(exec, items);
  store_items(exec, own, detail::make_sink(temporary_writer<value>{leaving}, room_for(items)));
  return pointer_reader<value>{mpi::move_array(exec, ranks, leaving, plan)};
}

struct origin_reader {
  const index_t* origins;

  SLUICE_FN item<index_t> operator()(index_t position) const {
    return {position, origins[position], position};
  }
};

/// This rank's part after the move. `own` comes from `compact_and_sync`. Origins travel only if
/// they will be used.
template <bool Sized, bool UsesOrigins, any_execution Exec, dense_flow Flow>
auto move_items(Exec& exec, team& ranks, const Flow& own, const move_plan& plan) {
  const extent length{plan.arriving.total()};
  const auto values = mpi::move_values(exec, ranks, own, plan);
  if constexpr (UsesOrigins) {
    const auto origins = mpi::move_values(exec, ranks, own.map(origin_step<index_t>{}), plan);
    return own.template with_reader<Sized>(
        stored_reader<typename Flow::value_type, origin_reader>{values.data, {origins.data}},
        length, own.bounds);
  } else {
    return own.template with_reader<Sized>(values, length, own.bounds);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI::mpi
