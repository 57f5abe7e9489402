// One result for each group, whose members may stand anywhere.
#pragma once

#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/keys/group_winners.hpp>
#include <sluice/algorithms/materialize_arrays.hpp>
#include <sluice/algorithms/reduce/branches.hpp>
#include <sluice/algorithms/segmented/segmented_reduce.hpp>
#include <sluice/algorithms/sort/radix_sort.hpp>
#include <sluice/backend/reduce.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// A long chain of additions stalls in `float`, once the total is 2^24 times a term.
template <sum_reducer Reducer>
struct double_sum_reducer {
  using state = double;
  using result = typename Reducer::result;
  static constexpr bool is_sum = true;
  static constexpr bool lifts_floats = true;
  Reducer narrow;

  [[nodiscard]] SLUICE_FN static state identity() { return 0; }
  template <class T>
  [[nodiscard]] SLUICE_FN state lift(const T& value) const {
    return narrow.lift(value);
  }
  [[nodiscard]] SLUICE_FN static state combine(state a, state b) { return a + b; }
  [[nodiscard]] SLUICE_FN result finish(state total) const {
    return narrow.finish(static_cast<float>(total));
  }
};

/// For `adapt_reducers`.
struct for_long_chains {
  template <reducer Reducer>
  auto operator()(const Reducer& fold) const {
    if constexpr (sum_reducer<Reducer> && std::is_same_v<typename Reducer::state, float>) {
      return double_sum_reducer<Reducer>{fold};
    } else {
      return fold;
    }
  }
};

/// The tuple of what each reader gives.
template <reader... Results>
struct results_reader {
  using results = cuda::std::tuple<read_t<Results>...>;

  cuda::std::tuple<Results...> readers;

  SLUICE_FN item<results> operator()(index_t group) const {
    return read(group, std::index_sequence_for<Results...>{});
  }

  SLUICE_DETAIL_MAY_CALL_HOST
  template <std::size_t... Is>
  [[nodiscard]] SLUICE_FN item<results> read(index_t group,
                                             std::index_sequence<Is...> /*readers*/) const {
    return {results(cuda::std::get<Is>(readers)(group).value...), group, group};
  }
};

template <reducer Reducer>
struct finished_reader {
  const typename Reducer::state* states;
  Reducer fold;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<typename Reducer::result> operator()(index_t group) const {
    return {fold.finish(states[group]), group, group};
  }
};

/// The items in another order. They keep their positions, which steps and ties go by.
template <reader Base>
struct regrouped_reader {
  Base base;
  const std::uint32_t* positions;

  SLUICE_FN item<read_t<Base>> operator()(index_t i) const { return base(positions[i]); }
};

/// A `grouping` with no empty group.
struct sorted_groups {
  extent count;
  extent members;
  const std::uint32_t* starts;

  [[nodiscard]] SLUICE_FN index_t offset(index_t g) const {
    return g < count.get() ? starts[g] : members.get();
  }
  [[nodiscard]] SLUICE_FN interval span(index_t g) const { return {offset(g), offset(g + 1)}; }
};

struct mark_group_start {
  const std::uint32_t* groups;
  std::uint32_t* starts;

  SLUICE_FN void operator()(const item<std::uint32_t>& in) const {
    if (in.position == 0 || groups[in.position - 1] != in.value)
      starts[in.value] = static_cast<std::uint32_t>(in.position);
  }
};

/// Reduces any number of flows over the same positions. Where the back end has no direct way, it
/// sorts the positions by group, once for all of them.
template <any_execution Exec, dense_flow Groups>
class group_reduction {
 public:
  /// `groups` has the group of each position.
  group_reduction(Exec& exec, const Groups& groups, const extent& count, const char* op)
      : exec_(&exec), groups_(groups), count_(count), op_(op) {}

  /// The flow of the results. With `MayReread`, the terms' filters run no code of a user's.
  template <any_flow Flow, reducer Reducer, bool MayReread = false>
  auto operator()(const Flow& terms, const Reducer& fold,
                  std::bool_constant<MayReread> /*may_reread*/ = {}) {
    constexpr std::size_t rank_bytes = rank_bytes_of<Reducer, typename Flow::value_type>();
    if constexpr (reduces_by_group<Exec, Reducer>) {
      auto* states = exec_->template temporary<typename Reducer::state>(count_.bound);
      detail::fill_array(*exec_, states, count_, fold.identity());
      reduce_by_group(*exec_, terms.template with_length<false>(groups_.length), groups_.items,
                      count_, fold, states);
      return detail::source_flow<false>(finished_reader<Reducer>{states, fold}, count_);
    } else if constexpr (rank_bytes <= (MayReread ? 8 : 4)) {
      const auto words = winners_of<Reducer, rank_bytes>(terms).items;
      const winner_reader<std::remove_const_t<decltype(words)>, typename Flow::items_type, Reducer>
          read{words, terms.items, fold};
      return detail::source_flow<false>(read, count_);
    } else {
      if (!is_sorted_) sort_positions();
      const regrouped_reader<typename Flow::reader_type> read{terms.items.read, positions_};
      const auto members =
          detail::with_steps_of(terms.items, detail::source_flow<false>(read, groups_.length));
      const sorted_groups groups{count_, groups_.length, starts_};
      return detail::reduce_segments(*exec_, detail::make_segments<false>(members, groups), fold,
                                     demand<>{}, op_);
    }
  }

  /// Takes the branches one by one, since the back end may have a direct way for some.
  template <any_flow Flow, bool UsesOrigins, std::size_t... Is, class... Branches>
  auto operator()(
      const Flow& items,
      const indexed_branches<UsesOrigins, std::index_sequence<Is...>, Branches...>& all) {
    const auto results_of = [&]<class Branch>(const Branch& one) {
      constexpr std::bool_constant<!Flow::filtered && !Branch::filters> may_reread;
      return (*this)(detail::terms_of_branch(items, one), one.fold, may_reread).items;
    };
    using read = results_reader<decltype(results_of(all.template at<Is>()))...>;
    // In braces, so that the plan and the launch ask for their scratch in the same order.
    return detail::source_flow<false>(
        read{decltype(read::readers){results_of(all.template at<Is>())...}}, count_);
  }

 private:
  template <reducer Reducer, class T>
  static constexpr std::size_t rank_bytes_of() {
    if constexpr (ranking_reducer<Reducer, T> && reduces_by_group<Exec, greatest_word>) {
      return sizeof(Reducer::rank_of(std::declval<const T&>()));
    } else {
      return SIZE_MAX;
    }
  }

  template <reducer Reducer, std::size_t RankBytes, any_flow Flow>
  auto winners_of(const Flow& terms) {
    if constexpr (RankBytes <= 4) {
      return (*this)(terms, rank_and_position<Reducer>{});
    } else {
      auto best = (*this)(terms, rank_alone<Reducer>{}).items;
      using earliest = position_of_rank<Reducer, decltype(best), typename Groups::items_type>;
      return (*this)(terms, earliest{{}, best, groups_.items});
    }
  }

  void sort_positions() {
    using number = std::uint32_t;
    auto* sorted = exec_->template temporary<number>(groups_.length.bound);
    positions_ = exec_->template temporary<number>(groups_.length.bound);
    starts_ = exec_->template temporary<number>(count_.bound);
    detail::sort_columns<unsigned_order<number>>(*exec_, groups_,
                                                 sort_column<number, own_value>{{}, sorted},
                                                 position_column{{}, positions_});
    for_each_item(*exec_,
                  detail::source_flow<false>(pointer_reader<number>{sorted}, groups_.length),
                  mark_group_start{sorted, starts_});
    is_sorted_ = true;
  }

  Exec* exec_;
  Groups groups_;
  extent count_;
  const char* op_;
  bool is_sorted_ = false;
  std::uint32_t* positions_ = nullptr;
  std::uint32_t* starts_ = nullptr;
};

}  // namespace sluice::detail::inline SLUICE_ABI
