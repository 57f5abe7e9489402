#pragma once

#include <sluice/algorithms/materialize.hpp>
#include <sluice/algorithms/store.hpp>
#include <sluice/sources/counted.hpp>
#include <sluice/terminals/to.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <source Dest>
struct into_terminal : terminal_tag {
  static constexpr const char* name = "into";
  static constexpr part_traits traits = Dest::traits;
  static constexpr bool synchronizes = false;
  static constexpr bool has_sink = true;

  Dest dest;

  template <any_execution Exec, any_pipeline Pipeline>
  void launch(Exec& exec, const Pipeline& items) const {
    if constexpr (destination<Dest>) {
      const auto to = dest.open_sink(exec, name);
      const source_use use = works_in_place<Pipeline, typename decltype(to)::value_type>(exec)
                                 ? source_use::in_place
                                 : source_use::streamed;
      const auto in = items.template open_for<into_terminal>(exec, {use});
      check_room(in, to.limits.capacity);
      detail::store_checked(exec, name, in, to);
    }
  }

 private:
  template <any_pipeline Pipeline, class Stored, any_execution Exec>
  static bool works_in_place([[maybe_unused]] Exec& exec) {
    if constexpr (Pipeline::only_drops_items && Dest::traits.in_place_safe) {
      using flow = decltype(detail::checked_for<Stored>(
          exec, name, std::declval<const Pipeline&>().template open_for<into_terminal>(exec)));
      if constexpr (flow::filtered) return compacts_in_place<flow>(exec);
    }
    return traits_of<Pipeline, Dest>.in_place_safe;
  }

  template <any_flow Flow>
  static void check_room([[maybe_unused]] const Flow& in, [[maybe_unused]] index_t capacity) {
    static_assert(Dest::has_length || has_known_count<Flow>,
                  "sluice: only the device knows how many items this pipeline gives; store them "
                  "with into(buffer), or with into(range, length).");
    if constexpr (has_known_count<Flow>) {
      if (in.length.bound <= capacity) return;
      error_info what = overflow(name);
      if (!Dest::has_length) what.kind = error_kind::size;
      raise(what, in.length.bound, capacity);
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Stores the items in `dest`, with no wait. A buffer or a `counted` range also gets their number.
/// Any other range needs a number that the host knows, and keeps its tail.
template <class Dest>
[[nodiscard]] auto into(Dest&& dest) {
  auto adapted = detail::as_destination(std::forward<Dest>(dest));
  return detail::make_closure(detail::into_terminal<decltype(adapted)>{{}, std::move(adapted)});
}

/// Stores the items in `range`, and their number in `length`.
template <class Range, class Length>
[[nodiscard]] auto into(Range&& range, Length&& length) {
  return sluice::into(sluice::counted(std::forward<Range>(range), std::forward<Length>(length)));
}

}  // namespace sluice::inline SLUICE_ABI
