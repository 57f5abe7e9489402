#pragma once

#include <array>
#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/materialize.hpp>
#include <sluice/algorithms/segmented/member_places.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

struct with_position_step : step {
  static constexpr bool reads_position = true;
  index_t first = 0;  // the number of the first item

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN cuda::std::tuple<index_t, T> operator()(const T& value, index_t position) const {
    return {first + position, value};
  }
};

/// Numbers each survivor by its place in the sink, and takes it through the later steps.
template <class T, class Steps, writer Writer>
struct numbering_writer {
  using value_type = T;
  Steps steps;
  Writer out;
  const index_t* start;  // as the sink's

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN void put(index_t place, const T& value) const {
    const index_t number = start != nullptr ? place - *start : place;
    const item<cuda::std::tuple<index_t, T>> numbered{{number, value}, number, number};
    out.put(place, steps.replay(numbered).value);
  }
};

struct enumerate_stage : materializing_stage {
  static constexpr const char* name = "enumerate";
  static constexpr bool has_segmented_form = true;
  static constexpr part_traits traits{.in_place_safe = true};

  template <any_execution Exec, any_flow Flow, any_demand Later>
  auto apply(Exec& exec, const Flow& in, const Later& /*later*/) const {
    using value = typename Flow::value_type;
    const auto bounds = [&](const extent& length) {
      return detail::join_bounds(index_bounds<index_t>{max_index(length.bound - 1, 0)}, in.bounds);
    };
    if constexpr (Flow::filtered && Later::feeds_sink && !Later::origins && !Exec::synchronizes) {
      auto produce = [&exec, in](const auto& pending, const auto& to) {
        using out = numbering_writer<value, decltype(pending.steps), decltype(to.out)>;
        store_items(exec, in,
                    detail::make_sink(out{pending.steps, to.out, to.limits.start}, to.limits));
      };
      using read = deferred_reader<cuda::std::tuple<index_t, value>, decltype(produce)>;
      return in.template with_reader<false>(read{produce}, in.length, bounds(in.length));
    } else {
      const auto dense = detail::compact_items(exec, in, name);
      return dense.map(with_position_step{}, bounds(dense.length));
    }
  }

  template <any_execution Exec, class Segments, any_demand Later>
  auto apply_to_segments(Exec& exec, const Segments& in, const Later& /*later*/) const {
    const auto dense = detail::compact_segments(exec, in, name);
    const index_t last = max_index(detail::longest_segment(in).length.bound - 1, 0);
    return detail::label_members(dense, detail::find_member<member_fact::place>(exec, dense, name),
                                 index_bounds<index_t>{last});
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Replaces each item by the tuple (position, item), counting the items that reach this stage.
[[nodiscard]] inline auto enumerate() { return detail::make_closure(detail::enumerate_stage{}); }

}  // namespace sluice::inline SLUICE_ABI
