// Keeps one stretch of each segment, for take, drop and top_k.
#pragma once

#include <sluice/algorithms/segmented/member_places.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Up to `most` members, after the first `skipped`.
struct slice {
  index_t skipped;
  index_t most;

  [[nodiscard]] SLUICE_FN interval of(const interval& group) const {
    const index_t begin = group.begin + min_index(skipped, group.size());
    return {begin, begin + min_index(most, group.end - begin)};
  }
};

/// The same, with numbers that only the device knows.
struct device_slice {
  extent skipped;
  extent most;

  [[nodiscard]] SLUICE_FN interval of(const interval& group) const {
    return slice{skipped.get(), most.get()}.of(group);
  }
};

/// Groups by the running sums of their sizes. Bad offsets can make those pass the members' bound.
struct summed_groups {
  extent count;
  const index_t* ends;
  index_t bound;

  [[nodiscard]] SLUICE_FN index_t offset(index_t g) const { return min_index(ends[g - 1], bound); }
  [[nodiscard]] SLUICE_FN interval span(index_t g) const { return {offset(g), offset(g + 1)}; }
};

/// Gives the size of a group's slice, and notes where that starts.
template <grouping Groups, one_of<slice, device_slice> Slice>
struct measure_slice_step : step {
  Groups groups;
  Slice kept;
  position_array starts;

  SLUICE_FN index_t operator()(index_t group) const {
    const interval span = kept.of(groups.span(group));
    starts.put(group, span.begin);
    return span.size();
  }
};

struct sliced_total {
  parent_ends sums;
  index_t bound;

  SLUICE_FN index_t operator()() const { return min_index(sums.seal(), bound); }
};

struct sliced_position {
  position_array starts;
  mutable load_balance_search search;

  SLUICE_FN index_t operator()(index_t position) const {
    search.seek(position);
    return starts[search.parent()] + position - search.begin();
  }
};

/// For linearized segments. Equal groups stay equal, so the host still knows their size.
template <any_execution Exec, any_flow Members, grouping Groups, bool Sized,
          one_of<slice, device_slice> Slice = slice>
auto slice_segments(Exec& exec, const segments_of<Members, Groups, Sized>& in, const Slice& kept,
                    [[maybe_unused]] const char* op) {
  if constexpr (Members::filtered) {
    return detail::slice_segments(exec, detail::compact_segments(exec, in, op), kept, op);
  } else if constexpr (std::derived_from<Groups, equal_groups> && std::same_as<Slice, slice>) {
    const interval part = kept.of({0, in.groups.size});
    const extent length =
        detail::derive_length<Sized>(exec, in.groups.count, items_in_groups{part.size()});
    const strided_stretches pick{fixed_divisor(part.size()), in.groups.size, part.begin};
    return detail::make_segments<Sized>(detail::pick_items<Sized>(in.members, pick, length),
                                        equal_groups{in.groups.count, part.size()});
  } else {
    const auto numbers = detail::group_numbers(exec, in.groups, op);
    index_t bound = in.members.length.bound;
    const auto starts = position_array::allocate(exec, numbers.length.bound, bound);
    const auto sums = parent_ends::allocate(exec, numbers.length);
    sum_counts(exec, numbers.map(measure_slice_step<Groups, Slice>{{}, in.groups, kept, starts}),
               sums.ends);
    const index_t most = extent{kept.most}.bound;
    if (most <= bound / max_index(in.groups.count.bound, 1)) bound = most * in.groups.count.bound;
    const extent length = detail::stored_length(exec, bound, sliced_total{sums, bound});
    return detail::make_segments<Sized>(
        detail::pick_items<false>(in.members, sliced_position{starts, load_balance_search(sums)},
                                  length),
        summed_groups{in.groups.count, sums.ends, bound});
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
