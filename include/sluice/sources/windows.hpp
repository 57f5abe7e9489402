#pragma once

#include <sluice/algorithms/lengths.hpp>
#include <sluice/flow/grouping.hpp>
#include <sluice/pipeline/adapt.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <source Range>
struct windows_source : source_tag {
  static constexpr part_traits traits = not_in_place(Range::traits);
  static constexpr bool writable = false;

  Range range;
  index_t size;

  template <any_execution Exec>
  auto open(Exec& exec, const read_demand& wanted) const {
    const auto members = detail::open_dense(exec, range, wanted);
    constexpr bool sized = decltype(members)::sized;
    const extent count = detail::derive_length<sized>(exec, members.length, length_less{size - 1});
    return detail::segmented_flow<sized>(members, std::array{members.length.bound},
                                         window_groups{{count, size}});
  }
};

template <class Range>
auto make_windows(Range&& range, index_t size) {
  if (size < 1) raise({error_kind::size, "windows", "the size {} is under 1"}, size);
  return windows_source<source_t<Range>>{
      {}, detail::as_inner_source(std::forward<Range>(range)), size};
}

/// It takes a conversion, so any function of the user's with this name is a better match.
struct bare_width {
  template <integer T>
  bare_width(const T& /*given*/) {  // NOLINT(google-explicit-constructor)
    static_assert(never<T>,
                  "sluice: windows(r, w) is a source, not a stage; give it the items first, as in "
                  "windows(v, 3) | each(sum()).");
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Groups for `each`: every stretch of `size` adjacent items.
template <detail::forwarded_source Range, detail::integer I>
[[nodiscard]] auto windows(Range&& range, I size) {
  return detail::make_windows(std::forward<Range>(range), static_cast<index_t>(size));
}

template <detail::const_source Range, detail::integer I>
[[nodiscard]] auto windows(const Range& range, I size) {
  return detail::make_windows(range, static_cast<index_t>(size));
}

/// Only for its message.
inline detail::closure<detail::refused_stage> windows(detail::bare_width /*given*/) {
  return detail::make_closure(detail::refused_stage{});
}

}  // namespace sluice::inline SLUICE_ABI
