#pragma once

#include <sluice/core/config.hpp>
#include <sluice/core/errors.hpp>
#include <sluice/core/pipe.hpp>
#include <sluice/core/table.hpp>
#include <type_traits>
#include <utility>

namespace sluice::detail::inline SLUICE_ABI {

template <class Mask>
struct mask_step : step {
  static constexpr bool reads_value = false;
  static constexpr bool reads_place = true;

  Mask mask;
  fault_port too_short;

  template <class T>
  SLUICE_FN bool operator()(const item<T>& in) const {
    if (mask.contains(in.origin)) return static_cast<bool>(mask[in.origin]);
    too_short.report(mask.size(), in.origin);
    return false;
  }
};

template <source Mask>
struct where_mask_stage : stage_tag {
  static constexpr const char* name = "where_mask";
  static constexpr part_traits traits = table_traits<Mask> + part_traits{.uses_origins = true};

  Mask mask;

  template <any_run Run, any_flow Flow>
  auto apply(Run& run, const Flow& in) const {
    auto opened = detail::open_table(run, mask);
    using lookup = lookup_table<decltype(opened)>;
    static_assert(std::is_constructible_v<bool, typename lookup::value_type>,
                  "sluice: this mask's items are neither true nor false; give "
                  "mask | transform(pred).");
    const mistake too_short{error_kind::size, name,
                            "the mask has {} items, but the source reaches position {}"};
    if (opened.sized && in.origins.exact && opened.length.bound < in.origins.bound) {
      raise(too_short, opened.length.bound, in.origins.largest());
    }
    return in.filter(mask_step<lookup>{{}, lookup(opened), run.faults(too_short)});
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// Keeps the items for which `mask[origin]` is true. A mask shorter than the source is a
/// `size_error`.
template <class Mask>
[[nodiscard]] auto where_mask(Mask&& mask) {
  auto inner = detail::as_inner_source(std::forward<Mask>(mask));
  return detail::make_closure(detail::where_mask_stage<decltype(inner)>{{}, std::move(inner)});
}

}  // namespace sluice::inline SLUICE_ABI
