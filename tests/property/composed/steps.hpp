// The sources and stages that compositions are drawn from. Each is written three times: what it
// does to the facts `f`, with Sluice, and with the model.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <cuda/functional>
#include <cuda/std/functional>
#include <cuda/std/tuple>
#include <tuple>

#include "property/composed/facts.hpp"
#include "property/shapes.hpp"

namespace property::composed {

struct scrambled {
  SLUICE_FN int operator()(number x) const { return static_cast<int>(((x % 101) * 37) % 101); }
};

struct last_digit {
  SLUICE_FN int operator()(number x) const { return static_cast<int>(x % 10); }
};

struct modulo_three {
  SLUICE_FN int operator()(number x) const { return static_cast<int>(x % 3); }
};

/// Changes slowly, so that sorted and scanned items make long runs.
struct slow_key {
  SLUICE_FN int operator()(number x) const { return static_cast<int>((x / 32) % 1000); }
};

struct keyed {
  template <std::convertible_to<number> T>
  SLUICE_FN cuda::std::tuple<int, T> operator()(T x) const {
    return {slow_key{}(static_cast<number>(x)), x};
  }
};

struct mixed {
  SLUICE_FN int operator()(number key, number x) const { return scrambled{}(key + (2 * x)); }
};

struct counted_up {
  SLUICE_FN number operator()(number x, index_t i) const { return x + i; }
};

struct same_slow_key {
  SLUICE_FN bool operator()(number a, number b) const { return slow_key{}(a) == slow_key{}(b); }
};

/// `model::scaled_moments`, for four items.
struct scaled_moments {
  SLUICE_FN int operator()(double mean, double variance) const {
    return static_cast<int>(lround((4 * mean) + (16 * variance)));
  }
};

/// A callable, in the form that the model takes.
template <std::invocable<number> F>
number call(number x) {
  return F{}(x);
}

inline number unchanged(number x) { return x; }
inline number opposite(number x) { return -x; }
inline number twice(number x) { return x + x; }
inline number mix(number key, number x) { return mixed{}(key, x); }
inline number successor(number x) { return x + 1; }
inline model greatest(const model& group) { return group.max(0); }
inline model total(const model& group) { return group.sum(); }
inline model totals_before(const model& group) { return group.exclusive_sum(0); }
inline model totals_of_some(const model& group) {
  return group.where(call<modulo_three>).inclusive_sum();
}

inline model by_last_digit(const model& group) { return group.sort_by(call<last_digit>); }
inline model totals_of_best(const model& group) {
  return group.where(call<modulo_three>).sort_by(opposite).take(33).inclusive_sum();
}
inline model runners_up(const model& group) {
  return group.sort_by(unchanged).take(4).drop(1).enumerate();
}
inline model median(const model& group) {
  return group.nth_smallest(std::max<number>(group.size() - 1, 0) / 2, 0);
}
inline model third(const model& group) { return group.nth_smallest(2, 0); }
inline model count_and_total(const model& group) { return group.count_and_sum(); }
inline model moments(const model& group) { return group.scaled_moments(); }

enum family : std::uint8_t {
  storing,    // scans, sorts, runs and groups
  selecting,  // filters, and stages that go by position
  mapping,
  keying,  // drawn only to give pairs to a stage that needs them
  ending   // shows the items, their origins, or both
};

enum input : std::uint8_t { any_items, scalars, pairs, whole_scalars };

struct stage_rule {
  const char* text;
  family kind;
  input takes;
  facts (*after)(facts);
  model (*expected)(const model&, const sample&);
};

struct source_rule {
  const char* text;
  int parts;  // how many of the inner pipelines `a` and `b` it uses
  facts (*after)(facts, facts);
  model (*expected)(const model&, const model&, const sample&);
};

template <class Rule>
concept rule = std::same_as<Rule, stage_rule> || std::same_as<Rule, source_rule>;

template <rule Rule, std::default_initializable Build>
struct table_row {
  Rule described;
  Build build;
};

template <rule Rule, std::default_initializable Build>
constexpr table_row<Rule, Build> row(Rule described, Build build) {
  return {described, build};
}

#define SOURCE(parts, effect, pipeline, expected)                                            \
  row(source_rule{#pipeline, parts,                                                          \
                  []([[maybe_unused]] facts a, [[maybe_unused]] facts b) { return effect; }, \
                  [](const model& a, [[maybe_unused]] const model& b,                        \
                     [[maybe_unused]] const sample& in) { return expected; }},               \
      []([[maybe_unused]] const auto& a, [[maybe_unused]] const auto& b,                     \
         [[maybe_unused]] const auto& in) { return pipeline; })

#define STAGE(kind, takes, effect, pipeline, expected)                                        \
  row(stage_rule{#pipeline, kind, takes, [](facts f) { return effect; },                      \
                 [](const model& p, [[maybe_unused]] const sample& in) { return expected; }}, \
      [](const auto& p, [[maybe_unused]] const auto& in) { return pipeline; })

// clang-format off

inline constexpr std::tuple source_table{
  SOURCE(0, a, in.sized(), a),
  SOURCE(0, a.unsized(), in.items(), a),
  SOURCE(1, a.unsized(), counted(a, in.last_offset()), a.counted(in.offsets.back())),
  SOURCE(2, a.followed_by(b), concat(a, b), a.concat(b)),
  SOURCE(2, a.followed_by(b).unsized(),
         concat(counted(a, in.last_offset()), b),
         a.counted(in.offsets.back()).concat(b)),
  SOURCE(2, b.paired(), zip(a, b), a.zip(b)),
  SOURCE(2, a.followed_by(b), merged(a | sort(), b | sort()),
         a.combined(b, model::set_rule::merge)),
  SOURCE(2, a.followed_by(b).filtered(), union_of(a | sort(), b | sort()),
         a.combined(b, model::set_rule::either)),
  SOURCE(2, a.followed_by(b).filtered(), intersection_of(a | sort(), b | sort()),
         a.combined(b, model::set_rule::both)),
  SOURCE(2, a.followed_by(b).filtered(), difference_of(a | sort(), b | sort()),
         a.combined(b, model::set_rule::only_first)),
  SOURCE(2, a.followed_by(b).filtered(), symmetric_difference_of(a | sort(), b | sort()),
         a.combined(b, model::set_rule::only_one))};

inline constexpr std::tuple stage_table{
  STAGE(storing, scalars, f.summed(), p | inclusive_scan(), p.inclusive_sum()),
  STAGE(storing, scalars, f, p | inclusive_scan(cuda::maximum<>{}), p.inclusive_max()),
  STAGE(storing, scalars, f.summed(), p | exclusive_scan(), p.exclusive_sum(0)),
  STAGE(storing, scalars, f.summed().at_most(f.longest + 1).resized(), p | offsets(), p.offsets()),
  STAGE(storing, scalars, f, p | sort(), p.sort_by(unchanged)),
  STAGE(storing, scalars, f, p | sort(_1 > _2), p.sort_by(opposite)),
  STAGE(storing, scalars, f, p | sort_by(last_digit{}), p.sort_by(call<last_digit>)),
  STAGE(storing, scalars, f.resized(), p | top_k(in.k), p.sort_by(opposite).take(in.k)),
  STAGE(storing, scalars, f.numbered().paired().filtered(), p | run_lengths(), p.run_lengths()),
  STAGE(storing, pairs, f.summed().filtered(), p | reduce_by_key(), p.sum_by_key()),
  STAGE(storing, pairs, f.summed(), p | scan_by_key(), p.inclusive_sum_by_key()),
  STAGE(storing, whole_scalars, f.summed().resized(),
        in.groups_of(p) | each(sum()),
        p.renumbered().each(in.offsets, total)),
  STAGE(storing, whole_scalars, f.summed().filtered(),
        in.groups_of(p) | each(where(modulo_three{}) | inclusive_scan()),
        p.renumbered().each(in.offsets, totals_of_some)),
  STAGE(storing, whole_scalars, f.summed().resized(),
        in.rows_of(p) | each(exclusive_scan()),
        p.renumbered().each(in.row_offsets(), totals_before)),
  STAGE(storing, whole_scalars, f.filtered(),
        in.groups_of(p) | each(sort_by(last_digit{})),
        p.renumbered().each(in.offsets, by_last_digit)),
  STAGE(storing, whole_scalars, f.summed().filtered(),
        in.groups_of(p) | each(where(modulo_three{}) | top_k(33) | inclusive_scan()),
        p.renumbered().each(in.offsets, totals_of_best)),
  STAGE(storing, whole_scalars, f.paired().resized(),
        in.rows_of(p) | each(bottom_k(4) | drop(1) | enumerate()),
        p.renumbered().each(in.row_offsets(), runners_up)),
  STAGE(storing, whole_scalars, f.paired().filtered(),
        in.groups_of(p) | each(with_group()),
        p.renumbered().with_group(in.offsets)),
  STAGE(storing, whole_scalars, f.resized(),
        in.groups_of(p) | each(quantile(0.5, 0)),
        p.renumbered().each(in.offsets, median)),
  STAGE(storing, whole_scalars, f.resized(),
        in.rows_of(p) | each(nth_smallest(2, 0)),
        p.renumbered().each(in.row_offsets(), third)),
  STAGE(storing, whole_scalars, f.summed().paired().filtered(),
        chunk_by(p, same_slow_key{}) | each(reduce_all(count(), sum())),
        p.renumbered().each(p.chunk_offsets(call<slow_key>), count_and_total)),
  STAGE(storing, whole_scalars, f.resized(),
        windows(p, 37) | each(sluice::max()),
        p.each_window(37, greatest)),
  STAGE(storing, whole_scalars, f.as(int32).up_to(50'000).resized(),
        windows(p | transform(scrambled{}), 4) | each(reduce_all(mean(), variance())) | transform(scaled_moments{}),
        p.transform(call<scrambled>).each_window(4, moments)),
  STAGE(storing, scalars, f.resized(), p | bottom_k(in.k), p.sort_by(unchanged).take(in.k)),
  STAGE(storing, scalars, f, p | enumerate() | shuffle(7) | sort_by(_1) | transform(_2), p),
  STAGE(storing, any_items, f, p | cache(), p),
  STAGE(storing, scalars, f.filtered(), p | distinct(slow_key{}), p.distinct(call<slow_key>)),
  STAGE(storing, scalars, f.numbered(), p | group_ids(slow_key{}), p.group_ids(call<slow_key>)),
  STAGE(storing, scalars, f.summed().paired().filtered(),
        p | group_by(scrambled{}, sum()),
        p.group_by(call<scrambled>, total)),
  STAGE(storing, scalars, f.paired().filtered(),
        p | group_by(slow_key{}, sluice::max()),
        p.group_by(call<slow_key>, greatest)),

  STAGE(selecting, scalars, f.filtered(),
        p | where_in(in.table(), scrambled{}),
        p.where_in(sample::table(), call<scrambled>, true)),
  STAGE(selecting, scalars, f.filtered(),
        p | where_not_in(in.table(), scrambled{}),
        p.where_in(sample::table(), call<scrambled>, false)),
  STAGE(selecting, scalars, f.numbered().paired().at_most(most_bound).filtered(),
        p | join(in.table(), scrambled{}) | take(in.bound),
        p.join(sample::table(), call<scrambled>, false).take(in.bound)),
  STAGE(selecting, scalars, f.numbered().at_most(most_bound).filtered(),
        p | left_join(in.table(), scrambled{}) | transform(_2 + 1) | take(in.bound),
        p.join(sample::table(), call<scrambled>, true).transform(successor).take(in.bound)),
  STAGE(selecting, scalars, f.filtered(), p | where(modulo_three{}), p.where(call<modulo_three>)),
  STAGE(selecting, scalars, f.filtered(), p | unique(), p.unique()),
  STAGE(selecting, any_items, f.resized(), p | take(in.k), p.take(in.k)),
  STAGE(selecting, any_items, f.resized(), p | drop(in.k % 40), p.drop(in.k % 40)),
  STAGE(selecting, any_items, f.resized(), p | stride(3), p.stride(3)),
  STAGE(selecting, any_items, f, p | reverse(), p.reverse()),
  STAGE(selecting, scalars, f.paired().resized(), p | pairwise(), p.pairwise()),
  STAGE(selecting, scalars, f.paired(), p | enumerate(), p.enumerate()),
  STAGE(selecting, scalars, f.as(int64).up_to(f.largest + 1).at_most(most_bound).filtered(),
        p | expand(modulo_three{}, counted_up{}) | take(in.bound),
        p.expand(call<modulo_three>).take(in.bound)),

  STAGE(mapping, scalars, f.as(int32).up_to(100),
        p | transform(scrambled{}),
        p.transform(call<scrambled>)),
  STAGE(mapping, scalars, f.as(std::max(f.type, int32)).up_to(2 * f.largest),
        p | transform(_1 + _1),
        p.transform(twice)),
  STAGE(mapping, scalars, f.as(int16), p | cast<std::int16_t>(), p),
  STAGE(mapping, scalars, f.as(int32), p | cast<std::int32_t>(), p),
  STAGE(mapping, scalars, f.as(float64), p | cast<double>(), p),
  STAGE(mapping, scalars, f.numbered(),
        p | index_in(in.table(), scrambled{}) | transform(_1 + 1),
        p.index_in(sample::table(), call<scrambled>).transform(successor)),
  STAGE(mapping, scalars, f.numbered(), p | upper_bound(in.table()), p.upper_bound(sample::table())),
  STAGE(mapping, scalars, f.numbered().paired(),
        p | equal_range(in.table()),
        p.equal_range(sample::table())),
  STAGE(mapping, scalars, f.as(int32).up_to(1000),
        p | transform(slow_key{}) | gather(in.table(), 7),
        p.transform(call<slow_key>).gather_or(sample::table(), 7)),
  STAGE(mapping, pairs, f.unpaired(), p | transform(_2), p.transform(unchanged)),
  STAGE(mapping, pairs, f.as(int32).up_to(100).unpaired(),
        p | transform(mixed{}),
        p.transform_pairs(mix)),

  STAGE(keying, scalars, f.paired(), p | transform(keyed{}), p.with_key(call<slow_key>)),

  STAGE(ending, any_items, f, p, p),
  STAGE(ending, any_items, f.numbered(), p | indices(), p.indices()),
  STAGE(ending, scalars, f.paired(), p | with_indices(), p.with_indices())};

// clang-format on

#undef SOURCE
#undef STAGE

inline constexpr auto rules_of = [](const auto&... rows) { return std::array{rows.described...}; };
inline constexpr auto source_rules = std::apply(rules_of, source_table);
inline constexpr auto stage_rules = std::apply(rules_of, stage_table);

}  // namespace property::composed
