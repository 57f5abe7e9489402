#pragma once

#include <sluice/algorithms/compact.hpp>
#include <sluice/algorithms/window.hpp>
#include <sluice/flow/grouping.hpp>
#include <sluice/functional/callable.hpp>
#include <sluice/pipeline/adapt.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Takes the items of `with_previous`.
template <class Same>
struct starts_chunk_step : step {
  static constexpr bool reads_position = true;

  Same same;

  SLUICE_DETAIL_MAY_CALL_HOST
  template <class T>
  SLUICE_FN bool operator()(const cuda::std::tuple<T, T>& pair, index_t position) const {
    return position == 0 || !same(cuda::std::get<0>(pair), cuda::std::get<1>(pair));
  }
};

struct chunk_groups {
  static constexpr bool never_empty = true;

  extent count;
  position_array starts;
  extent chunks;  // more than `count` after take(n)
  extent items;

  [[nodiscard]] SLUICE_FN index_t offset(index_t g) const {
    return g < chunks.get() ? starts[g] : items.get();
  }
  [[nodiscard]] SLUICE_FN interval span(index_t g) const { return {offset(g), offset(g + 1)}; }
};

template <source Range, class Same>
struct chunks_source : source_tag {
  static constexpr part_traits traits = not_in_place(Range::traits);
  static constexpr bool writable = false;

  Range range;
  Same same;

  template <any_execution Exec>
  auto open(Exec& exec, const read_demand& wanted) const {
    const auto members = detail::open_dense(exec, range, wanted);
    static_assert(
        !ignores_second<Same>,
        "sluice: chunk_by compares _1 with _2, and this is a key; write key(_1) == key(_2).");
    exec.note_part("chunk_by");
    const starts_chunk_step<binary_function<Exec::memory, Same, bool>> starts{{}, {{same}}};
    const auto firsts =
        detail::compact(exec, detail::with_previous(members).filter(starts), "chunk_by");
    return detail::segmented_flow<false>(
        members, std::array{members.length.bound},
        chunk_groups{firsts.length, detail::kept_positions(firsts), firsts.length, members.length});
  }
};

/// It takes a conversion, so any function of the user's with this name is a better match.
struct bare_relation {
  template <function_like T>
  bare_relation(const T& /*given*/) {  // NOLINT(google-explicit-constructor)
    static_assert(never<T>,
                  "sluice: chunk_by(r, same) is a source, not a stage; give it the items first, as "
                  "in chunk_by(v, _1 == _2) | each(count()).");
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Groups for `each`: the stretches in which `same(item, next item)` holds.
template <detail::forwarded_source Range, detail::function_object Same>
[[nodiscard]] auto chunk_by(Range&& range, Same same) {
  return detail::chunks_source<detail::source_t<Range>, Same>{
      {}, detail::as_inner_source(std::forward<Range>(range)), std::move(same)};
}

template <detail::const_source Range, detail::function_object Same>
[[nodiscard]] auto chunk_by(const Range& range, Same same) {
  return detail::chunks_source<detail::source_t<const Range&>, Same>{
      {}, detail::as_inner_source(range), std::move(same)};
}

/// Only for its message.
inline detail::closure<detail::refused_stage> chunk_by(detail::bare_relation /*given*/) {
  return detail::make_closure(detail::refused_stage{});
}

}  // namespace sluice::inline SLUICE_ABI
