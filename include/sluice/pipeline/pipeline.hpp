// A source and its stages: a value that does nothing until a terminal runs it.
#pragma once

#include <sluice/pipeline/convertible.hpp>
#include <sluice/pipeline/lower.hpp>
#include <sluice/pipeline/part_list.hpp>

namespace sluice::detail::inline SLUICE_ABI {

template <source Source, stage... Stages>
struct [[nodiscard("a pipeline does nothing until a terminal runs it")]] pipeline
    : convertible<pipeline<Source, Stages...>> {
  static constexpr part_traits traits = traits_of<Source, Stages...>;
  /// Each item comes from its own position alone, and can only move towards the start.
  static constexpr bool only_drops_items =
      Source::traits.in_place_safe && (per_item<Stages> && ...) && !traits.reorders;

  Source head;
  part_list<Stages...> stages;

  /// Lowers the stages, for a terminal or for an outer pipeline.
  template <any_execution Exec, any_demand Demand>
  auto open(Exec& exec, const Demand& wanted) const {
    return lower(exec, wanted, std::index_sequence_for<Stages...>{});
  }

  /// `open`, with the demand that `Terminal` declares.
  template <terminal Terminal, any_execution Exec>
  auto open_for(Exec& exec, const read_demand& reads = {}) const {
    const demand<Terminal::traits.uses_origins, Terminal::has_sink> wanted{reads};
    const auto lowered = detail::input_for<Terminal>(open(exec, wanted));
    exec.note_part(Terminal::name);
    return lowered;
  }

  /// What its `on(...)` says, if it has one.
  [[nodiscard]] placement placed() const {
    placement where;
    stages.apply([&](const Stages&... each) { (place(each, where), ...); });
    if (where.ctx == nullptr) {
      where.stream = explicit_stream(where.stream, default_stream::SLUICE_DETAIL_STREAM_MODE);
    }
    return where;
  }

 private:
  template <any_execution Exec, any_demand Demand, std::size_t... Is>
  auto lower(Exec& exec, const Demand& wanted, std::index_sequence<Is...> /*stages*/) const {
    return detail::lower_stages(exec, head.open(exec, demand_before<Demand, Stages...>{wanted}),
                                wanted, detail::part_at<Is>(stages)...);
  }

  template <stage Stage>
  static void place([[maybe_unused]] const Stage& each, [[maybe_unused]] placement& where) {
    if constexpr (Stage::traits.placements != 0) where = each.where;
  }
};

template <class P>
inline constexpr bool is_pipeline = false;
template <class Source, class... Stages>
inline constexpr bool is_pipeline<pipeline<Source, Stages...>> = true;

template <class P>
concept any_pipeline = is_pipeline<P>;

template <source Source>
auto as_pipeline(Source head) {
  if constexpr (is_pipeline<Source>) {
    return head;
  } else {
    return pipeline<Source>{{}, std::move(head), {}};
  }
}

template <source Source, stage... Stages, stage Next>
auto append(pipeline<Source, Stages...> front, Next next) {
  return front.stages.apply([&](const Stages&... earlier) {
    return pipeline<Source, Stages..., Next>{{}, std::move(front.head), {earlier..., next}};
  });
}

}  // namespace sluice::detail::inline SLUICE_ABI
