#include <random>
#include <sluice/runtime/hash_seed.hpp>

namespace sluice::detail::inline SLUICE_LIB {

std::uint64_t hash_seed() {
  static const std::uint64_t seed = [] {
    std::random_device source;
    return std::uniform_int_distribution<std::uint64_t>()(source);
  }();
  return seed;
}

}  // namespace sluice::detail::inline SLUICE_LIB
