// Finds the item that a sort would put at one position.
//
// Each pass counts the next digit of the keys that are still candidates, and keeps the digit that
// holds the rank. Once few are left, the later passes have a length of 0 on the device. The rest
// are sorted.
#pragma once

#include <functional>
#include <sluice/algorithms/sort/sort.hpp>
#include <sluice/backend/reduce.hpp>
#include <sluice/backend/scan.hpp>
#include <sluice/base/search.hpp>

namespace sluice::detail::inline SLUICE_ABI {

inline constexpr int counted_digit_bits = 11;

/// The candidates are the keys whose bits under `mask` are `prefix`.
struct rank_search {
  std::uint64_t prefix;
  std::uint64_t mask;
  index_t rank;      // among the candidates
  index_t to_count;  // the length of the next pass
  index_t found;     // 1 if there is such a position, else 0

  /// Sorting this many costs less than another pass over all `items`.
  SLUICE_FN static bool are_few(index_t candidates, index_t items) {
    return candidates <= 4096 + (items / 32);
  }
};

template <class Rank>
struct start_search {
  rank_search* search;
  extent length;
  Rank rank_among;

  SLUICE_FN void operator()() const {
    const index_t n = length.get();
    const index_t rank = rank_among(n);
    *search = {0, 0, rank, rank_search::are_few(n, n) ? 0 : n, rank < n ? 1 : 0};
  }
};

struct counted_digit {
  int shift;
  std::int32_t values;

  /// The highest digit of the low `bits`.
  static counted_digit leading(int bits) {
    const int width = bits < counted_digit_bits ? bits : counted_digit_bits;
    return {bits - width, 1 << width};
  }
};

struct candidate_digit_step : step {
  const rank_search* search;
  counted_digit digit;

  template <std::unsigned_integral Bits>
  SLUICE_FN std::int32_t operator()(Bits key) const {
    if ((key & static_cast<Bits>(search->mask)) != static_cast<Bits>(search->prefix)) return -1;
    return static_cast<std::int32_t>(key >> digit.shift) & (digit.values - 1);
  }
};

/// `ends` are the running sums of the digits' counts.
struct narrow_search {
  rank_search* search;
  counted_digit digit;
  const index_t* ends;

  SLUICE_FN void operator()() const {
    if (search->to_count == 0) return;
    const index_t rank = search->rank;
    const std::int32_t held = detail::partition_point(
        0, digit.values - 1, [&](std::int32_t i) { return ends[i] <= rank; });
    const index_t before = held == 0 ? 0 : ends[held - 1];
    search->prefix |= static_cast<std::uint64_t>(held) << digit.shift;
    search->mask |= static_cast<std::uint64_t>(digit.values - 1) << digit.shift;
    search->rank -= before;
    if (rank_search::are_few(ends[held] - before, search->to_count)) search->to_count = 0;
  }
};

template <class ToBits>
struct is_candidate_step : step {
  ToBits to_bits;
  const rank_search* search;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN bool operator()(const T& value) const {
    return (to_bits(value) & search->mask) == search->prefix;
  }
};

/// The items of a bounded flow that `search` leaves after its passes.
template <any_execution Exec, dense_flow Flow>
auto rank_candidates([[maybe_unused]] Exec& exec, const Flow& in,
                     [[maybe_unused]] rank_search* search, [[maybe_unused]] const char* op) {
  using value = typename Flow::value_type;
  if constexpr (radix_key<value>) {
    using to_bits = sort_bits_step<radix_order<value, direction::ascending>, own_value>;
    const auto keys =
        in.template with_length<false>({in.length.bound, &search->to_count}).map(to_bits{});
    auto* counts = exec.template temporary<index_t>(1 << counted_digit_bits);
    auto* ends = exec.template temporary<index_t>(1 << counted_digit_bits);
    for (int left = 8 * key_bytes<value>; left > 0; left -= counted_digit_bits) {
      const counted_digit digit = counted_digit::leading(left);
      count_bins(exec, keys.map(candidate_digit_step{{}, search, digit}), digit.values, counts);
      sum_counts(exec, detail::source_flow<true>(pointer_reader<index_t>{counts}, {digit.values}),
                 ends);
      single_task(exec, narrow_search{search, digit, ends});
    }
    return detail::compact_and_bound(exec, in.filter(is_candidate_step<to_bits>{{}, {}, search}),
                                     op);
  } else {
    return in;
  }
}

struct searched_position {
  const rank_search* search;

  SLUICE_FN index_t operator()(index_t /*position*/) const { return search->rank; }
};

/// A flow of that item, or of none. The position is `rank_among(number of items)`.
template <any_execution Exec, any_flow Flow, class Rank>
auto select_rank(Exec& exec, Flow in, const Rank& rank_among, const char* op) {
  in.unordered = false;
  const auto items = detail::compact_and_bound(exec, in, op);
  auto* search = exec.template temporary<rank_search>(1);
  single_task(exec, start_search<Rank>{search, items.length, rank_among});
  const auto few = detail::rank_candidates(exec, items, search, op);
  check_sort_size(op, few.length.bound);
  const auto sorted = detail::sorted_by_key(exec, few, own_value{}, std::less<>{}, demand<>{});
  return detail::pick_items<false>(sorted, searched_position{search}, {1, &search->found});
}

}  // namespace sluice::detail::inline SLUICE_ABI
