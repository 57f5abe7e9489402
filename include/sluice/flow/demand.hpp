// The one argument that lowering passes upstream: what the later stages and the terminal need.
#pragma once

#include <sluice/base/length_ref.hpp>
#include <sluice/flow/flow.hpp>
#include <sluice/runtime/execution.hpp>

namespace sluice::detail::inline SLUICE_ABI {

/// The part of a demand that is for sources in memory.
struct read_demand {
  source_use use = source_use::streamed;
  length_ref limit{};  // if set, only this many items are read
};

/// `Origins` says that something later reads origins. `FeedsSink` says that only elementwise stages
/// stand before a terminal that stores, so a stage can write through them: see materialize.hpp.
template <bool Origins = false, bool FeedsSink = false>
struct demand : read_demand {
  static constexpr bool origins = Origins;
  static constexpr bool feeds_sink = FeedsSink;

  index_t most_items = unbounded;  // what an `at_most` straight after the stage promises
};

template <class D>
concept any_demand = std::derived_from<D, demand<D::origins, D::feeds_sink>>;

/// `in`, marked as having no origins unless they were demanded.
template <any_demand Demand, class Items, bool Sized, std::size_t Dims, bool HasOrigins,
          class Segments>
auto as_demanded(const flow<Items, Sized, Dims, HasOrigins, Segments>& in) {
  return flow<Items, Sized, Dims, HasOrigins && Demand::origins, Segments>{
      in.items, in.length, in.origins, in.bounds, in.unordered, in.segments};
}

}  // namespace sluice::detail::inline SLUICE_ABI
