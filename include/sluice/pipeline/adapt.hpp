// Turns what users write into sources and destinations.
#pragma once

#include <cuda/std/span>
#include <sluice/flow/demand.hpp>
#include <sluice/pipeline/parts.hpp>
#include <span>

namespace sluice::detail::inline SLUICE_ABI {

/// Each kind of range specialises this with `static source adapt(R&&)`.
template <class R>
struct source_adapter {};

template <source S>
struct source_adapter<S> {
  static S adapt(S given) { return given; }
};

template <class R>
concept adaptable =
    requires(R&& r) { source_adapter<std::remove_cvref_t<R>>::adapt(std::forward<R>(r)); };

template <class R>
inline constexpr bool is_bare_span = false;
template <class T, std::size_t N>
inline constexpr bool is_bare_span<std::span<T, N>> = true;
template <class T, std::size_t N>
inline constexpr bool is_bare_span<cuda::std::span<T, N>> = true;

/// Stands in for a source that was refused, so that one error is all there is.
struct bad_source : source_tag {
  static constexpr part_traits traits{};

  template <any_execution Exec>
  auto open(Exec& /*exec*/, const read_demand& /*wanted*/) const {
    return detail::source_flow<true>(position_reader{}, extent{});
  }
};

template <class R>
auto as_source(R&& range) {
  using plain = std::remove_cvref_t<R>;
  if constexpr (is_bare_span<plain> || std::is_pointer_v<plain>) {
    static_assert(never<R>,
                  "sluice: a bare span or pointer does not say where its memory lives; write "
                  "device_span(ptr, n) or host_span(ptr, n).");
    return bad_source{};
  } else if constexpr (adaptable<R>) {
    return source_adapter<plain>::adapt(std::forward<R>(range));
  } else if constexpr (std::is_arithmetic_v<plain> || requires { range.has_value(); }) {
    static_assert(never<R>,
                  "sluice: this is one value on the host, not a source; a reduction ends its "
                  "pipeline, so write sum().into(s) or explain(sum()).");
    return bad_source{};
  } else {
    static_assert(never<R>,
                  "sluice: this is not a source; give a vector, a buffer, device_span(ptr, n), "
                  "host_span(ptr, n), range(first, last) or a sized random-access host view.");
    return bad_source{};
  }
}

template <class R>
using source_t = decltype(detail::as_source(std::declval<R>()));

/// A source inside another source or a stage.
template <class R>
auto as_inner_source(R&& range) {
  static_assert(source_t<R>::traits.placements == 0,
                "sluice: on(...) places a whole pipeline; move it from this inner pipeline to the "
                "outer one.");
  return detail::as_source(std::forward<R>(range));
}

/// An argument that `const R&` takes as well as `R&&` does. Functions with common names take these
/// so, and the others by a second overload: `R&&` alone would be a better match than a user's own
/// function of that name.
template <class R>
concept readable_as_const =
    std::is_lvalue_reference_v<R> && adaptable<const std::remove_cvref_t<R>&>;

/// A source, or what `as_source` has a message for.
template <class R>
concept meant_as_source = adaptable<R> || is_bare_span<std::remove_cvref_t<R>>;

template <class R>
concept const_source = adaptable<const R&>;

template <class R>
concept forwarded_source = meant_as_source<R> && !readable_as_const<R>;

/// Stands in for the reader of a flow that was refused.
template <class T>
struct refused_reader {
  SLUICE_FN item<T> operator()(index_t /*position*/) const { __builtin_unreachable(); }
};

/// `in`, for a reader that goes by position. A filter is a compile error.
template <any_flow Flow>
auto require_positions(const Flow& in) {
  static_assert(!Flow::filtered,
                "sluice: a filtered pipeline has no fixed positions, so it cannot stand here; "
                "filter afterwards, or store it with into(buffer) first.");
  if constexpr (Flow::filtered) {
    return in.template with_reader<Flow::sized>(refused_reader<typename Flow::value_type>{}, {});
  } else {
    return in;
  }
}

/// Opens an inner source, of which only the values are needed, by position.
template <any_execution Exec, source Source>
auto open_dense(Exec& exec, const Source& inner, const read_demand& reads) {
  return detail::require_positions(detail::require_items(inner.open(exec, demand<>{reads})));
}

template <class S>
concept destination = source<S> && S::writable;

template <class R>
auto as_destination(R&& range) {
  using adapted = source_t<R>;
  static_assert(destination<adapted> || std::is_same_v<adapted, bad_source>,
                "sluice: this cannot be written to; give a non-const vector, buffer, span, counted "
                "range, matrix, or a zip of those.");
  static_assert(!adapted::traits.owns || !destination<adapted>,
                "sluice: this destination is a temporary, so the result would be lost; name it "
                "first, or use to<...>().");
  return detail::as_source(std::forward<R>(range));
}

}  // namespace sluice::detail::inline SLUICE_ABI
