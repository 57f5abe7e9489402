// Sluice beside range-v3. Include this before any header of range-v3's.
#pragma once

#if defined(__NVCC__)
namespace ranges {
// nvcc misspells a conversion operator of range-v3 0.12 with this name.
struct _Tp;  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)
}  // namespace ranges
#endif

#include <concepts>
#include <range/v3/range_fwd.hpp>
#include <range/v3/view/span.hpp>
#include <range/v3/view/subrange.hpp>
#include <sluice/sluice.hpp>

namespace sluice::detail::inline SLUICE_ABI {

// The standard library does not know these for views, so they would count as containers, which
// cannot be temporary destinations.
template <std::derived_from<::ranges::view_base> V>
inline constexpr bool is_view<V> = true;

template <class T, ::ranges::detail::span_index_t N>
inline constexpr bool is_bare_span<::ranges::span<T, N>> = true;
template <class T>
inline constexpr bool is_bare_span<::ranges::subrange<T*>> = true;

}  // namespace sluice::detail::inline SLUICE_ABI
