#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Items at the positions that they had. If there are `marks`, each is the item's origin or 0, and
/// is negative where a filter left a gap.
template <class T, std::signed_integral Mark>
struct cached_items {
  static constexpr bool has_origins = std::is_same_v<Mark, index_t>;

  T* values;
  Mark* marks;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN void operator()(const item<T>& in) const {
    temporary_writer<T>{values}.put(in.position, in.value);
    if (marks != nullptr) marks[in.position] = has_origins ? static_cast<Mark>(in.origin) : Mark{0};
  }
};

template <std::signed_integral Mark>
struct mark_reader {
  const Mark* marks;

  SLUICE_FN item<Mark> operator()(index_t position) const {
    const Mark mark = marks[position];
    return {mark, mark, position};
  }
};

struct is_marked_step : step {
  SLUICE_FN bool operator()(index_t mark) const { return mark >= 0; }
};

template <class T>
struct cached_value_step : step {
  static constexpr bool reads_value = false;
  static constexpr bool reads_position = true;

  const T* values;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class Mark>
  SLUICE_FN T operator()(const Mark& /*mark*/, index_t position) const {
    return values[position];
  }
};

/// It does not compact: a compaction works the survivors' values out a second time.
struct cache_stage : materializing_stage {
  static constexpr const char* name = "cache";

  template <any_execution Exec, any_flow Flow, any_demand Later>
  auto apply(Exec& exec, const Flow& in, const Later& /*later*/) const {
    using value = typename Flow::value_type;
    using mark = std::conditional_t<Later::origins, index_t, std::int8_t>;
    constexpr bool has_marks = Flow::filtered || Later::origins;
    const Flow bounded = detail::with_host_bound(exec, in, name);
    const index_t room = bounded.length.bound;
    const cached_items<value, mark> stored{
        exec.template temporary<value>(room),
        has_marks ? exec.template temporary<mark>(room) : nullptr};
    if constexpr (Flow::filtered) detail::fill_array(exec, stored.marks, bounded.length, mark{-1});
    for_each_item(exec, bounded, stored);

    if constexpr (has_marks) {
      const auto marks =
          in.template with_reader<Flow::sized>(mark_reader<mark>{stored.marks}, in.length);
      const cached_value_step<value> load{{}, stored.values};
      if constexpr (Flow::filtered) {
        return marks.filter(is_marked_step{}).map(load, in.bounds);
      } else {
        return marks.map(load, in.bounds);
      }
    } else {
      return in.template with_reader<Flow::sized>(pointer_reader<value>{stored.values}, in.length,
                                                  in.bounds);
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Stores the items here, with their origins, so that later stages do not work them out again.
[[nodiscard]] inline auto cache() { return detail::make_closure(detail::cache_stage{}); }

}  // namespace sluice::inline SLUICE_ABI
