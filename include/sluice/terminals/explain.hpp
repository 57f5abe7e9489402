#pragma once

#include <sluice/terminals/into.hpp>
#include <string>

namespace sluice::detail::inline SLUICE_ABI {

/// Stands for any destination of items `T` that keeps a length.
template <class T>
struct planned_destination : source_tag {
  static constexpr part_traits traits{.in_place_safe = true};
  static constexpr bool writable = true;
  static constexpr bool has_length = true;

  static sink<pointer_writer<T>> open_sink(execution& /*exec*/, const char* /*op*/) {
    return {{}, room_for(unbounded)};
  }
};

struct explain_terminal : terminal_tag {
  static constexpr const char* name = "explain";
  static constexpr part_traits traits{};
  static constexpr bool synchronizes = true;
  static constexpr bool plans_only = true;
  static constexpr bool plans_a_wait = false;

  template <any_execution Exec, any_pipeline Pipeline>
  std::string launch(Exec& exec, const Pipeline& items) const {
    using value = typename decltype(items.open(exec, demand<false, true>{}))::value_type;
    exec.start_explaining();
    into_terminal<planned_destination<value>>{}.launch(exec, items);
    return exec.notes();
  }
};

template <terminal End>
struct explained_terminal : terminal_tag {
  static constexpr const char* name = "explain";
  static constexpr part_traits traits = End::traits;
  static constexpr bool synchronizes = true;
  static constexpr bool plans_only = true;
  static constexpr bool plans_a_wait = End::synchronizes;

  End end;

  template <any_execution Exec, any_pipeline Pipeline>
  std::string launch(Exec& exec, const Pipeline& items) const {
    exec.start_explaining();
    (void)end.launch(exec, items);
    return exec.notes();
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// The plan for storing the items, for people to read: the stages fused, the calls made, and the
/// bytes of scratch. Runs nothing.
[[nodiscard]] inline auto explain() { return detail::make_closure(detail::explain_terminal{}); }

/// The plan that `ending`, a terminal or stages and a terminal, would run. Where that reads a
/// length midway, it is the plan for the length's bound.
template <detail::part... Parts>
[[nodiscard]] auto explain(const detail::closure<Parts...>& ending) {
  using given = detail::closure<Parts...>;
  static_assert(given::is_ended,
                "sluice: explain(...) takes a terminal, as in explain(sum()); for stages alone, "
                "write stages | explain().");
  if constexpr (given::is_ended) {
    return ending.with_last(detail::explained_terminal<typename given::last_part>{
        {}, detail::part_at<given::last>(ending.parts)});
  } else {
    return sluice::explain();
  }
}

}  // namespace sluice::inline SLUICE_ABI
