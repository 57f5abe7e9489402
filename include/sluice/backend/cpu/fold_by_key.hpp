// One pass over the items, in which each thread folds its share into a table of its own.
#pragma once

#include <memory_resource>
#include <optional>
#include <sluice/backend/common/key_table.hpp>
#include <sluice/backend/common/reduce_by_group.hpp>
#include <sluice/backend/cpu/for_each.hpp>
#include <sluice/flow/grouping.hpp>
#include <sluice/flow/reducer.hpp>
#include <vector>

namespace sluice::detail::inline SLUICE_ABI {

namespace cpu {

template <class Key, class State>
struct partial_key_reader {
  const key_partial<Key, State>* partials;

  SLUICE_FN item<Key> operator()(index_t entry) const {
    return {partials[entry].key, entry, entry};
  }
};

/// One thread's groups, in order of first appearance. Its table grows with them, so that it stays
/// in the smallest cache that can hold it.
template <class Key, class State>
class local_groups {
 public:
  using partial = key_partial<Key, State>;
  using table_type = key_table<partial_key_reader<Key, State>>;

  /// Emptier than a GPU's while that fits a cache: here every second probe is a mispredicted
  /// branch.
  static index_t slots_of(index_t groups) {
    return max_index(slots_for{}(groups), min_index(16 * groups, 1 << 18));
  }

  static index_t bytes_for(index_t groups) {
    return checked_product("scratch", groups + 1, sizeof(partial)) +
           ((slots_of(groups) + 1) * index_t{sizeof(table_slot)});
  }

  /// `memory` is `bytes_for(most)`, or null to grow on the heap.
  local_groups(std::byte* memory, index_t most)
      : given_(memory, memory != nullptr ? bytes_for(most) : 0),
        partials_(memory != nullptr ? &given_ : std::pmr::new_delete_resource()),
        slots_(partials_.get_allocator()),
        most_(most) {
    if (memory == nullptr) return;
    partials_.reserve(most);
    slots_.reserve(slots_of(most));
  }

  [[nodiscard]] std::pmr::vector<partial>& partials() { return partials_; }
  [[nodiscard]] table_type table() {
    return {{partials_.data()}, slots_.data(), {std::ssize(slots_)}, seed_};
  }

  /// Does nothing once there are `most` groups.
  [[gnu::noinline]] void add(const partial& first) {
    const index_t entry = std::ssize(partials_);
    if (entry == most_) return;
    partials_.push_back(first);
    index_t unlisted = entry;
    if (entry == room_) {
      room_ = min_index(max_index(4 * room_, 256), most_);
      slots_.assign(slots_of(room_), empty_slot);
      unlisted = 0;
    }
    const table_type index = table();
    for (; unlisted <= entry; ++unlisted)
      (void)index.insert(partials_[unlisted].key, unlisted, unbounded);
  }

 private:
  std::pmr::monotonic_buffer_resource given_;
  std::pmr::vector<partial> partials_;
  std::pmr::vector<table_slot> slots_;
  index_t most_;
  index_t room_ = 0;
  std::uint64_t seed_ = hash_seed();
};

template <class T>
struct hold_item {
  cuda::std::optional<item<T>>* held;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN void operator()(const item<T>& in) const { held->emplace(in); }
};

template <class Items, class KeyStep, reducer Reducer, class Groups>
void fold_piece(const Items items, const KeyStep key, const Reducer fold, interval piece,
                Groups& groups) {
  auto table = groups.table();
  auto* partials = groups.partials().data();
  for (index_t position = piece.begin; position < piece.end; ++position) {
    cuda::std::optional<item<typename Items::value_type>> in;
    items.visit(position, hold_item<typename Items::value_type>{&in});
    if (!in) continue;
    const auto packed = key(in->value);
    const auto own = detail::lift_item(fold, *in);
    if (const index_t entry = table.find(packed); entry >= 0) [[likely]] {
      std::construct_at(&partials[entry].state, detail::extend(fold, partials[entry].state, own));
    } else {
      groups.add({position, own, packed});
      table = groups.table();
      partials = groups.partials().data();
    }
  }
}

}  // namespace cpu

template <cpu_execution Exec, any_flow Flow, class KeyStep, reducer Reducer>
auto fold_by_key(Exec& exec, const Flow& in, const KeyStep& key, const Reducer& fold,
                 index_t most) {
  exec.note_call("a table of groups on each of the CPU's threads");
  using packed = step_result_t<KeyStep, typename Flow::value_type>;
  using state = typename Reducer::state;
  using groups = cpu::local_groups<packed, state>;
  const index_t threads = min_index(cpu_threads(), pieces::most);
  const auto pieces_of = [&](index_t n) {
    return pieces(n, max_index(cpu_grain, cuda::ceil_div(n, threads)));
  };

  // Where it may allocate, memory follows the number of groups. Else it is planned for the bound.
  const index_t bound = Exec::synchronizes ? 0 : in.length.bound;
  const index_t longest =
      Exec::synchronizes ? most_entries : min_index(pieces_of(bound).size, bound);
  const index_t room = min_index(longest, min_index(most, most_entries - 1) + 1);
  const index_t planned_pieces = min_index(threads, cuda::ceil_div(bound, cpu_grain));
  auto* memory = exec.template temporary<std::byte>(planned_pieces * groups::bytes_for(room));
  auto* length = exec.template temporary<index_t>(1);
  index_t total = min_index(bound, planned_pieces * room);
  if (!exec.is_live())
    return key_partials<packed, state>{exec.template temporary<typename groups::partial>(total),
                                       {total, length}};

  const pieces work = pieces_of(in.length.get());
  std::array<std::optional<groups>, pieces::most> found;
  parallel_for(work.count(), [&](index_t piece) {
    groups& own = found[piece].emplace(
        Exec::synchronizes ? nullptr : memory + (piece * groups::bytes_for(room)), room);
    cpu::fold_piece(in.items, key, fold, {work.begin(piece), work.end(piece)}, own);
  });

  std::array<index_t, pieces::most + 1> starts{};
  for (index_t piece = 0; piece < work.count(); ++piece)
    starts[piece + 1] = starts[piece] + std::ssize(found[piece]->partials());
  *length = starts[work.count()];
  total = max_index(total, *length);
  auto* all = exec.template temporary<typename groups::partial>(total);
  parallel_for(work.count(), [&](index_t piece) {
    std::uninitialized_copy(found[piece]->partials().begin(), found[piece]->partials().end(),
                            all + starts[piece]);
  });
  return key_partials<packed, state>{all, {total, length}};
}

}  // namespace sluice::detail::inline SLUICE_ABI
