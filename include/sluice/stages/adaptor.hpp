#pragma once

#include <sluice/pipeline/pipe.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <class F>
struct adaptor_stage : positional_stage {
  static constexpr const char* name = "adaptor";
  static constexpr bool splices = true;

  F f;

  template <class Pipeline>
  decltype(auto) splice(Pipeline in) const {
    if constexpr (std::invocable<const F&, Pipeline>) {
      return f(std::move(in));
    } else {
      static_assert(never<F>,
                    "sluice: adaptor(f) calls f with the whole pipeline; give it one parameter, "
                    "auto or const auto&, and no mutable state.");
      return in;
    }
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI

namespace sluice::inline SLUICE_ABI {

/// A stage of your own: `in | adaptor(f)` is `f(in)`, where `in` is a pipeline.
template <detail::function_object F>
[[nodiscard]] auto adaptor(F f) {
  return detail::make_closure(detail::adaptor_stage<F>{{}, std::move(f)});
}

}  // namespace sluice::inline SLUICE_ABI
