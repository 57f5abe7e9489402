// What `sum_by_key` takes and gives.
#pragma once

#include <cuda/std/array>
#include <sluice/base/numbers.hpp>
#include <sluice/runtime/execution.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Whether the back end has `sum_by_key` for this packed key and this many sums.
template <any_execution Exec, class Key, std::size_t Sums = 0>
inline constexpr bool sums_by_key = gpu_execution<Exec> && sizeof(Key) <= 8 && Sums <= 6;

/// A term that is always 1, and so takes no room.
struct unit_term {};

template <class T>
concept sum_term = one_of<T, unit_term, std::int32_t, std::uint32_t, std::uint64_t, float, double>;

/// Each is the bits of a `double` if its terms are floating, and else an integer that wraps.
template <std::size_t Sums>
using wide_totals = cuda::std::array<std::uint64_t, Sums>;

/// A packed key and a term of each sum, with no padding.
template <class Key, sum_term... Terms>
class key_record {
  template <class T>
  static constexpr int words_in = std::is_empty_v<T> ? 0 : sizeof(T) / sizeof(std::uint32_t);
  static constexpr int size = (words_in<Key> + ... + words_in<Terms>);

 public:
  using key_type = Key;
  using totals = wide_totals<sizeof...(Terms)>;
  static constexpr int sums = sizeof...(Terms);
  /// A bit for each sum.
  static constexpr unsigned floating_sums = [] {
    unsigned bits = 0;
    [[maybe_unused]] int sum = 0;
    ((bits |= (std::floating_point<Terms> ? 1U : 0U) << sum++), ...);
    return bits;
  }();

  key_record() = default;

  SLUICE_FN explicit key_record(const Key& key, const Terms&... terms) {
    int at = 0;
    put(at, key);
    (put(at, terms), ...);
  }

  [[nodiscard]] SLUICE_FN Key key() const {
    int at = 0;
    return take<Key>(at);
  }

  [[nodiscard]] SLUICE_FN totals widened() const {
    [[maybe_unused]] int at = words_in<Key>;
    return {widen(take<Terms>(at))...};
  }

 private:
  template <class T>
  SLUICE_FN void put(int& at, [[maybe_unused]] const T& part) {
    if constexpr (words_in<T> != 0) __builtin_memcpy(words_ + at, &part, sizeof(T));
    at += words_in<T>;
  }

  template <class T>
  SLUICE_FN T take(int& at) const {
    T part{};
    if constexpr (words_in<T> != 0) __builtin_memcpy(&part, words_ + at, sizeof(T));
    at += words_in<T>;
    return part;
  }

  template <sum_term T>
  SLUICE_FN static std::uint64_t widen([[maybe_unused]] T term) {
    if constexpr (std::is_same_v<T, unit_term>) {
      return 1;
    } else if constexpr (std::floating_point<T>) {
      return detail::bits_of<std::uint64_t>(static_cast<double>(term));
    } else {
      return static_cast<std::uint64_t>(term);
    }
  }

  // NOLINTNEXTLINE(modernize-avoid-c-arrays): for device code
  alignas(size % 4 == 0 ? 16 : (size % 2 == 0 ? 8 : 4)) std::uint32_t words_[size];
};

/// The groups, in order of first appearance.
template <class Totals>
struct key_sums {
  /// The position of each one's first item.
  std::uint32_t* firsts;
  Totals* totals;
  /// If this is over the limit, it is only a lower bound, and the arrays are unspecified.
  index_t* count;
};

}  // namespace sluice::detail::inline SLUICE_ABI
