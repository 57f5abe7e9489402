#pragma once

#include <sluice/base/config.hpp>

namespace sluice::detail::inline SLUICE_LIB {

/// Differs from one process to the next, so that no input can be made to collide.
std::uint64_t hash_seed();

}  // namespace sluice::detail::inline SLUICE_LIB
