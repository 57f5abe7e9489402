// A pipeline part-way through lowering: what stages take and give, and primitives run.
#pragma once

#include <array>
#include <sluice/flow/narrowing.hpp>
#include <sluice/flow/steps.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// The positions of the source.
template <std::size_t Dims>
struct origin_space {
  index_t bound = 0;   // every origin is less
  bool exact = false;  // the source has just that many items
  std::array<index_t, Dims> shape{};

  [[nodiscard]] index_t largest() const { return max_index(bound - 1, 0); }
};

template <bool Available>
constexpr void check_origins() {
  static_assert(Available,
                "sluice: this reads origins that were not kept; set uses_origins in the traits of "
                "its stage, reduction or terminal.");
}

struct no_segments {};

/// `length` positions, each of which gives an item or is filtered out. `Sized` says that the host
/// knows `length`. Without `HasOrigins` no later stage has asked for origins, and so earlier ones
/// may have dropped them. With `Segments`, each position stands for one of those.
template <class Items, bool Sized, std::size_t Dims, bool HasOrigins = true,
          class Segments = no_segments>
struct flow {
  using items_type = Items;
  using reader_type = typename Items::reader_type;
  using value_type = typename Items::value_type;
  static constexpr bool filtered = Items::filtered;
  static constexpr bool sized = Sized;
  static constexpr bool has_origins = HasOrigins;
  static constexpr bool segmented = !std::is_same_v<Segments, no_segments>;
  static constexpr std::size_t dimensions = Dims;

  Items items;
  extent length;
  origin_space<Dims> origins;
  index_bounds<value_type> bounds{};
  bool unordered = false;
  Segments segments{};

  /// Fuses a step that gives each item a new value.
  template <std::derived_from<step> Map, class Out = step_result_t<Map, value_type>>
  [[nodiscard]] auto map(const Map& with, const index_bounds<Out>& new_bounds = {}) const {
    detail::check_origins<HasOrigins || !Map::reads_origin>();
    using next = fused<reader_type, then_map<typename Items::steps_type, Map, Out>, Out>;
    return flow<next, Sized, Dims, HasOrigins>{
        {items.read, {items.steps, with}}, length, origins, new_bounds, unordered};
  }

  /// Fuses a step that drops items.
  template <std::derived_from<step> Filter>
  [[nodiscard]] auto filter(const Filter& with) const {
    detail::check_origins<HasOrigins || !Filter::reads_origin>();
    using next = fused<reader_type, then_filter<typename Items::steps_type, Filter>, value_type>;
    return flow<next, Sized, Dims, HasOrigins>{
        {items.read, {items.steps, with}}, length, origins, bounds, unordered};
  }

  /// Undoes `map`, but for the bounds.
  [[nodiscard]] auto without_last_map() const {
    using before = decltype(items.steps.before);
    using value = typename decltype(items.steps.before.replay(items.read(0)))::value_type;
    return flow<fused<reader_type, before, value>, Sized, Dims, HasOrigins>{
        {items.read, items.steps.before}, length, origins, {}, unordered};
  }

  /// An unfiltered flow over new positions, whose origins still refer to the same source.
  template <bool NewSized, reader Reader>
  [[nodiscard]] auto with_reader(const Reader& read, const extent& new_length,
                                 const index_bounds<read_t<Reader>>& new_bounds = {}) const {
    return flow<fused<Reader>, NewSized, Dims, HasOrigins>{
        {read, {}}, new_length, origins, new_bounds};
  }

  /// The same items over another number of positions.
  template <bool NewSized>
  [[nodiscard]] auto with_length(const extent& new_length) const {
    return flow<Items, NewSized, Dims, HasOrigins, Segments>{items,  new_length, origins,
                                                             bounds, false,      segments};
  }
};

template <class F>
inline constexpr bool is_flow = false;
template <class Items, bool Sized, std::size_t Dims, bool HasOrigins, class Segments>
inline constexpr bool is_flow<flow<Items, Sized, Dims, HasOrigins, Segments>> = true;

template <class F>
concept any_flow = is_flow<F>;

/// Every position gives an item.
template <class F>
concept dense_flow = any_flow<F> && !F::filtered;

template <class F>
concept filtered_flow = any_flow<F> && F::filtered;

/// Whether the host knows how many items a flow gives.
template <any_flow Flow>
inline constexpr bool has_known_count = Flow::sized && !Flow::filtered;

/// The flow of a source of the given shape.
template <bool Sized, reader Reader, std::size_t Dims>
auto source_flow(const Reader& read, const extent& length, const std::array<index_t, Dims>& shape,
                 const index_bounds<read_t<Reader>>& bounds = {}) {
  return flow<fused<Reader>, Sized, Dims>{{read, {}}, length, {length.bound, Sized, shape}, bounds};
}

/// The flow of a source with one dimension.
template <bool Sized, reader Reader>
auto source_flow(const Reader& read, const extent& length) {
  return detail::source_flow<Sized>(read, length, std::array{length.bound});
}

template <reader Base>
struct renumbered_reader {
  static constexpr bool numbers_afresh = true;
  Base base;

  SLUICE_DETAIL_MAY_CALL_HOST
  SLUICE_FN item<read_t<Base>> operator()(index_t position) const {
    return {base(position).value, position, position};
  }
};

/// `in` as a source of the given shape: its origins are its positions.
template <dense_flow Flow, std::size_t Dims>
auto renumbered(const Flow& in, const std::array<index_t, Dims>& shape) {
  using items = typename Flow::items_type;
  if constexpr (origin_is_position<items>) {
    return flow<items, Flow::sized, Dims>{
        in.items, in.length, {in.length.bound, Flow::sized, shape}, in.bounds};
  } else {
    return detail::source_flow<Flow::sized>(renumbered_reader<items>{in.items}, in.length, shape,
                                            in.bounds);
  }
}

/// `in`, for a reader of items. Groups are a compile error.
template <any_flow Flow>
auto require_items(const Flow& in) {
  static_assert(
      !Flow::segmented,
      "sluice: this source gives groups, not items; follow it with each(...), as in each(sum()).");
  if constexpr (Flow::segmented) {
    return detail::source_flow<true>(position_reader{}, {});  // so that one error is all there is
  } else {
    return in;
  }
}

}  // namespace sluice::detail::inline SLUICE_ABI
