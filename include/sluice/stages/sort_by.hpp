#pragma once

#include <functional>
#include <sluice/algorithms/sort/sort_stage.hpp>
#include <sluice/pipeline/pipe.hpp>

namespace sluice::inline SLUICE_ABI {

/// A stable sort by `key_fn(item)`, ascending unless `cmp`, which gets two keys, says otherwise.
template <std::copy_constructible KeyFn, std::copy_constructible Cmp = std::less<>>
[[nodiscard]] auto sort_by(KeyFn key_fn, Cmp cmp = {}) {
  return detail::make_closure(
      detail::sort_stage<KeyFn, Cmp>{{}, std::move(key_fn), std::move(cmp)});
}

}  // namespace sluice::inline SLUICE_ABI
