// What a pipeline knows about its sources, stages and terminal at compile time.
#pragma once

#include <sluice/base/memory_space.hpp>
#include <sluice/functional/scalar_operand.hpp>

namespace sluice::detail::inline SLUICE_LIB {

struct part_traits {
  memory_space memory = memory_space::either;
  bool owns = false;           // holds a container that dies with the pipeline
  bool in_place_safe = false;  // position i depends on position i alone
  bool uses_origins = false;   // earlier stages that store must then store origins too
  bool takes_groups = false;   // it may follow rows, columns or segments
  bool reorders = false;       // stored survivors may come in any order
  bool reads_scalars = false;  // as operands of placeholder expressions
  int placements = 0;          // the number of on(...) stages

  /// The traits of a whole made of both parts.
  friend constexpr part_traits operator+(const part_traits& a, const part_traits& b) {
    return {static_cast<memory_space>(static_cast<unsigned>(a.memory) |
                                      static_cast<unsigned>(b.memory)),
            a.owns || b.owns,
            a.in_place_safe && b.in_place_safe,
            a.uses_origins || b.uses_origins,
            a.takes_groups || b.takes_groups,
            a.reorders || b.reorders,
            a.reads_scalars || b.reads_scalars,
            a.placements + b.placements};
  }
};

/// The traits of a part that reads `inner` at other positions than its own.
constexpr part_traits not_in_place(part_traits inner) {
  inner.in_place_safe = false;
  return inner;
}

/// The traits of a stage that keeps the first items, or the first groups.
inline constexpr part_traits prefix_traits{.in_place_safe = true, .takes_groups = true};

struct source_tag {};

/// Has `traits`, and `open(exec, demand)`, which gives a flow. A destination also has `has_length`,
/// and `open_sink(exec, op)`, which gives a sink.
template <class S>
concept source = std::derived_from<S, source_tag>;

enum class stage_kind : std::uint8_t { elementwise, filter, positional, materializing };

template <stage_kind Kind>
struct stage_base {
  static constexpr stage_kind kind = Kind;
  static constexpr part_traits traits{};
};

/// `apply(exec, flow)` gives each item a new value, with `flow.map`.
using elementwise_stage = stage_base<stage_kind::elementwise>;
/// `apply(exec, flow)` drops some items, with `flow.filter`, and leaves the others in their places.
using filter_stage = stage_base<stage_kind::filter>;
/// `apply(exec, flow)` goes by the items' positions or neighbours. It may store positions.
using positional_stage = stage_base<stage_kind::positional>;
/// `apply(exec, flow, demand)` computes and stores its results, with `materialize`.
using materializing_stage = stage_base<stage_kind::materializing>;

/// Derives from one of the four above, and has a `name`.
template <class S>
concept stage = std::derived_from<S, stage_base<S::kind>> && requires { S::name; };

template <class S>
concept elementwise = stage<S> && S::kind == stage_kind::elementwise;

/// It needs no other item, so it runs as it is on a group or on a part of a sequence.
template <class S>
concept per_item = elementwise<S> || (stage<S> && S::kind == stage_kind::filter);

/// It stands for what `splice(everything before it)` gives, and is never lowered.
template <class S>
concept splicing_stage = stage<S> && S::splices;

struct terminal_tag {
  static constexpr bool has_sink = false;  // it does nothing with its flow but `store` it
};

/// Has `name`, `traits`, `synchronizes`, and `launch(exec, pipeline)`. If it synchronizes, that
/// gives a function which fetches the result afterwards.
template <class T>
concept terminal = std::derived_from<T, terminal_tag>;

template <class P>
concept part = stage<P> || terminal<P>;

template <class Part>
constexpr part_traits own_traits() {
  part_traits own = Part::traits;
  own.in_place_safe = own.in_place_safe || elementwise<Part>;
  if constexpr (has_scalar_operand<Part>) {
    own = own +
          part_traits{.memory = memory_space::device, .in_place_safe = true, .reads_scalars = true};
  }
  return own;
}

/// A part that adds to `traits_of` only what the scalar operands in `T` call for.
template <class T>
struct with_operands_of {
  static constexpr part_traits traits{.in_place_safe = true};
};

template <class... Parts>
inline constexpr part_traits traits_of =
    (part_traits{.in_place_safe = true} + ... + own_traits<Parts>());

}  // namespace sluice::detail::inline SLUICE_LIB
