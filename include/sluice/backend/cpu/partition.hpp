// The partition primitive on the CPU: two bitmasks from one pass of the predicates.
#pragma once

#include <sluice/backend/cpu/select.hpp>

namespace sluice::detail::inline SLUICE_ABI {
namespace cpu {

template <class Test>
struct apply_test {
  const Test* test;
  bool* reached;
  bool* passed;

  template <class Item>
  SLUICE_FN void operator()(const Item& in) const {
    *reached = true;
    *passed = (*test)(in.value);
  }
};

/// Keeps the items that pass `test`, and notes in `fails` those that reach it and do not.
template <class Items, class Test>
struct partition_flags {
  Items items;
  Test test;
  std::uint8_t* fails;
  index_t first;

  [[nodiscard]] bool keeps(index_t position) const {
    bool reached = false;
    bool passed = false;
    items.visit(position, apply_test<Test>{&test, &reached, &passed});
    fails[position - first] = reached && !passed;
    return passed;
  }
};

struct noted_failures {
  const std::uint8_t* fails;
  index_t first;

  [[nodiscard]] bool keeps(index_t position) const { return fails[position - first] != 0; }
};

}  // namespace cpu

template <cpu_execution Exec, any_flow Flow, class Test, writer Kept, writer Rest>
void partition_items(Exec& exec, const Flow& in, const Test& test, const sink<Kept>& kept,
                     const sink<Rest>& rest) {
  exec.note_call("a filter in two passes on the CPU's threads");
  const index_t round = min_index(in.length.bound, cpu::round_tiles * cpu::tile_items);
  cpu::selection selection(exec, round);
  auto* fails = exec.template temporary<std::uint8_t>(round);
  if (!exec.is_live()) return;

  using flags_type = cpu::partition_flags<typename Flow::items_type, Test>;
  const index_t n = in.length.get();
  index_t kept_total = 0;
  index_t rest_total = 0;
  for (index_t first = 0; first < n; first += min_index(round, n - first)) {
    const index_t last = first + min_index(round, n - first);
    const index_t passed = selection.flag(flags_type{in.items, test, fails, first}, first, last);
    selection.scatter(in.items, kept, kept_total);
    kept_total += passed;

    const index_t failed = selection.flag(cpu::noted_failures{fails, first}, first, last);
    selection.scatter(in.items, rest, rest_total);
    rest_total += failed;
  }
  kept.limits.finish(kept_total);
  rest.limits.finish(rest_total);
}

}  // namespace sluice::detail::inline SLUICE_ABI
