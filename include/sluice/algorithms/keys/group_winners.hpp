// A reduction that picks one item of each group, as the greatest of unsigned words. Atomics can
// find those, so the items need no sort.
#pragma once

#include <sluice/flow/reducer.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// Of the items with the least `rank_of(value)`, an unsigned integer, it picks the earliest.
template <class R, class T>
concept ranking_reducer = reducer<R> && requires(const T& value) {
  { R::rank_of(value) } -> std::unsigned_integral;
};

/// Words are inverted, so that a group starts at 0, which no item's position gives.
struct greatest_word {
  using state = std::uint64_t;
  using result = state;
  static constexpr bool is_word_maximum = true;

  [[nodiscard]] SLUICE_FN static state identity() { return 0; }
  [[nodiscard]] SLUICE_FN static state combine(state a, state b) { return a < b ? b : a; }
  [[nodiscard]] SLUICE_FN static result finish(state word) { return word; }
};

/// For ranks of up to 32 bits, which share a word with the position.
template <reducer Reducer>
struct rank_and_position : greatest_word {
  template <class T>
  [[nodiscard]] SLUICE_FN static state lift(const T& value, index_t position) {
    return ~((state{Reducer::rank_of(value)} << 32) | static_cast<state>(position));
  }
};

/// Wider ranks take a pass of their own...
template <reducer Reducer>
struct rank_alone : greatest_word {
  template <class T>
  [[nodiscard]] SLUICE_FN static state lift(const T& value) {
    return ~Reducer::rank_of(value);
  }
};

/// ...and another for the position. `best` reads what the first gave for each group.
template <reducer Reducer, reader Best, reader GroupOf>
struct position_of_rank : greatest_word {
  Best best;
  GroupOf group_of;

  template <class T>
  [[nodiscard]] SLUICE_FN state lift(const T& value, index_t position) const {
    const bool is_best = rank_alone<Reducer>::lift(value) == best(group_of(position).value).value;
    return is_best ? ~static_cast<state>(position) : 0;
  }
};

/// The result of each group, from the word that has its winner's position.
template <reader Words, reader Terms, reducer Reducer>
struct winner_reader {
  Words words;
  Terms terms;
  Reducer fold;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<typename Reducer::result> operator()(index_t group) const {
    const std::uint64_t word = words(group).value;
    if (word == 0) return {fold.finish(fold.identity()), group, group};
    return {fold.finish(detail::lift_item(fold, terms(static_cast<std::uint32_t>(~word)))), group,
            group};
  }
};

}  // namespace sluice::detail::inline SLUICE_ABI
