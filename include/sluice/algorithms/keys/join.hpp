// Pairs each item with its matches in a table.
#pragma once

#include <sluice/algorithms/expand.hpp>
#include <sluice/algorithms/keys/match.hpp>
#include <sluice/algorithms/materialize.hpp>

namespace sluice::detail::inline SLUICE_ABI {

inline constexpr std::uint32_t no_match = UINT32_MAX;

/// Also notes each item's first match, so that its pairs need not look it up again.
template <bool KeepsAll, class Matcher>
struct match_count_step : step {
  static constexpr bool reads_position = true;

  Matcher first;
  duplicate_lists duplicates;
  std::uint32_t* firsts;

  template <class T>
  SLUICE_FN index_t operator()(const T& value, index_t position) const {
    const index_t entry = first(value);
    firsts[position] = static_cast<std::uint32_t>(entry);
    if (entry < 0) return KeepsAll ? 1 : 0;
    return duplicates.matches(entry);
  }
};

template <class T, class Index>
struct joined_pair {
  using value_type = cuda::std::tuple<T, index_t>;

  Index index;
  duplicate_lists duplicates;
  const std::uint32_t* firsts;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN value_type operator()(const T& value, index_t position, index_t number) const {
    const std::uint32_t first = firsts[position];
    return {value, first == no_match ? -1 : index.origin_of(duplicates.match(first, number))};
  }
};

/// For any table: an expansion.
template <bool KeepsAll, any_execution Exec, any_flow Flow, class Matcher>
auto expanded_matches(Exec& exec, const Flow& in, const Matcher& first,
                      const duplicate_lists& duplicates, const char* op) {
  auto* firsts = exec.template temporary<std::uint32_t>(in.length.bound);
  using pair = joined_pair<typename Flow::value_type, decltype(Matcher::index)>;
  return detail::expanded(exec, in,
                          match_count_step<KeepsAll, Matcher>{{}, first, duplicates, firsts},
                          pair{first.index, duplicates, firsts}, op);
}

template <class Matcher>
struct with_match_step : step {
  Matcher first;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN cuda::std::tuple<T, index_t> operator()(const T& value) const {
    return {value, first.index.origin_of(first(value))};
  }
};

struct is_matched_step : step {
  template <class T>
  SLUICE_FN bool operator()(const cuda::std::tuple<T, index_t>& pair) const {
    return cuda::std::get<1>(pair) >= 0;
  }
};

/// For a table of distinct keys: a map, and a filter.
template <bool KeepsAll, any_flow Flow, class Matcher>
auto single_matches(const Flow& in, const Matcher& first) {
  const auto pairs = in.map(with_match_step<Matcher>{{}, first});
  if constexpr (KeepsAll) {
    return pairs;
  } else {
    return pairs.filter(is_matched_step{});
  }
}

/// The steps of later elementwise stages, which read no positions, as one.
template <class Steps, bool ReadsOrigin>
struct later_steps : step {
  static constexpr bool reads_origin = ReadsOrigin;
  Steps steps;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN auto operator()(const T& value, index_t origin = 0) const {
    return steps.replay(item<T>{value, origin, origin}).value;
  }
};

/// Gives all the items to one of the two ways, and none to the other.
struct choose_join {
  extent items;
  const index_t* duplicates;
  index_t* to_map;
  index_t* to_expand;

  SLUICE_FN void operator()() const {
    const index_t n = items.get();
    *to_map = *duplicates == 0 ? n : 0;
    *to_expand = n - *to_map;
  }
};

/// Only the device knows whether the table has duplicates. If the pairs go straight to a sink and
/// the host does not wait, both ways are launched, and the second appends to the first.
template <bool KeepsAll, any_demand Later, any_execution Exec, any_flow Flow, class Matcher>
auto joined(Exec& exec, const Flow& in, const Matcher& first, const duplicate_lists& duplicates,
            const char* op) {
  if constexpr (Later::feeds_sink && !Exec::synchronizes) {
    auto* to_map = exec.template temporary<index_t>(1);
    auto* to_expand = exec.template temporary<index_t>(1);
    auto* mapped = exec.template temporary<index_t>(1);
    single_task(exec, choose_join{in.length, duplicates.total, to_map, to_expand});
    const auto part_of = [&](const index_t* length) {
      auto part = in.template with_length<false>({in.length.bound, length});
      part.unordered = in.unordered;
      return part;
    };
    const auto singles = detail::single_matches<KeepsAll>(part_of(to_map), first);
    const auto pairs =
        detail::expanded_matches<KeepsAll>(exec, part_of(to_expand), first, duplicates, op);
    auto produce = [&exec, singles, pairs, mapped]<class Pending, class Writer>(
                       const Pending& pending, sink<Writer> to) {
      const later_steps<typename Pending::steps_type, Later::origins> later{{}, pending.steps};
      sink<Writer> front{to.out,
                         room_for(to.limits.capacity, to.limits.too_many, length_ref(mapped))};
      front.limits.start = std::exchange(to.limits.start, mapped);
      store_items(exec, singles.map(later), front);
      store_items(exec, pairs.map(later), to);
    };
    using read = deferred_reader<typename decltype(pairs)::value_type, decltype(produce)>;
    return pairs.template with_reader<false>(read{produce}, {unbounded, mapped});
  } else {
    return detail::expanded_matches<KeepsAll>(exec, in, first, duplicates, op);
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
