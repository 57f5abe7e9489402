// Random compositions of operators, against the model. The seed and their number are fixed at
// compile time; their samples are drawn at run time, like those of any other shape.
#include <concepts>
#include <cstddef>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "property/composed/plan.hpp"

// The defaults meet every source, terminal, storing stage and look-up, and show the origins of a
// `counted`.
#if !defined(SLUICE_COMPOSITION_SEED)
#define SLUICE_COMPOSITION_SEED 334
#endif
#if !defined(SLUICE_COMPOSITIONS)
#define SLUICE_COMPOSITIONS 18
#endif

namespace property::composed {
namespace {

std::string describe(const plan& drawn) {
  const source_rule& source = source_rules.at(drawn.source);
  std::string text = std::string(limits.at(drawn.source_type).name) + " items";
  for (int part = 0; part < source.parts; ++part) {
    text += part == 0 ? "\n  p = in.sized(); a = " : "\n  p = in.sized(); b = ";
    text += stage_rules.at(drawn.parts.at(part)).text;
  }
  text += std::string("\n  p = ") + source.text;
  for (std::size_t i = 0; i < drawn.stage_count; ++i) {
    text += i + 1 < drawn.stage_count ? "\n  p = " : "\n  ";
    text += stage_rules.at(drawn.stages.at(i)).text;
  }
  return text + " | " + terminal_names.at(drawn.end) + " of " +
         (drawn.result.has_pairs ? "pairs" : limits.at(drawn.stored_type).name);
}

model run_model(const plan& drawn, const sample& in) {
  const source_rule& source = source_rules.at(drawn.source);
  const auto part = [&](int i) {
    return i < source.parts ? stage_rules.at(drawn.parts.at(i)).expected(in.items(), in)
                            : in.items();
  };
  model items = source.expected(part(0), part(1), in);
  for (std::size_t i = 0; i < drawn.stage_count; ++i) {
    items = stage_rules.at(drawn.stages.at(i)).expected(items, in);
  }
  return items;
}

template <std::size_t Index>
class composition : public Property {
  static constexpr plan drawn = dealer_after<SLUICE_COMPOSITION_SEED, Index + 1>.last_plan();
  using source_item = type_of<drawn.source_type>;
  using stored_item = std::conditional_t<drawn.result.has_pairs, pair, type_of<drawn.stored_type>>;

  template <std::size_t Stage = 0>
  static auto add_stages(const auto& items, const sources<source_item>& in) {
    if constexpr (Stage == drawn.stage_count) {
      return items;
    } else {
      return add_stages<Stage + 1>(std::get<drawn.stages[Stage]>(stage_table).build(items, in), in);
    }
  }

  static auto pipeline(const device_sample& from) {
    const sources<source_item> in(from);
    const auto a = std::get<drawn.parts[0]>(stage_table).build(in.sized(), in);
    const auto b = std::get<drawn.parts[1]>(stage_table).build(in.sized(), in);
    return add_stages(std::get<drawn.source>(source_table).build(a, b, in), in);
  }

  /// Whatever the terminal, this leaves the items and their number where `check` looks for them.
  static void store(const test::route& way, const device_sample& from, const device_output& to) {
    auto* const out = static_cast<stored_item*>(to.items);
    if constexpr (drawn.end == into_buffer) {
      buffer<stored_item> results(to.capacity);
      test::poison(results.data(), to.capacity);
      test::run(way, pipeline(from), into(results));
      const index_t length = way.ctx != nullptr ? results.size(*way.ctx) : results.size();
      test::upload(out, test::download(results.data(), length));
      test::upload(to.length, {length});
    } else if constexpr (drawn.end == appended) {
      // The old items are the bytes before `out`, which must stay untouched.
      const index_t old = from.host->destination_shift;
      test::upload(to.length, {old});
      test::run(way, pipeline(from),
                append_to(counted(device_span(out - old, old + to.capacity), to.length)));
      test::upload(to.length, {test::download(to.length, 1).front() - old});
    } else {
      test::run(way, pipeline(from), into(device_span(out, to.capacity)));
    }
  }

  static numbers fetch(const test::route& way, const device_sample& from) {
    const auto items = pipeline(from) | test::on(way) | to<std::vector>();
    static_assert(drawn.result.has_pairs ||
                  std::same_as<decltype(items), const std::vector<stored_item>>);
    numbers flat;
    flatten(items, flat);
    return flat;
  }

  void TestBody() override {
    const std::string text = describe(drawn);
    shape erased{text.c_str(),
                 sizeof(source_item),
                 sizeof(stored_item),
                 encode<source_item>,
                 decode<stored_item>,
                 [](const sample& in) { return run_model(drawn, in); },
                 nullptr,
                 nullptr,
                 !drawn.needs_size()};
    if constexpr (drawn.end == returned) {
      erased.fetch = fetch;
    } else {
      erased.store = store;
    }
    check(erased);
  }
};

// Not over an index_sequence, whose length nvcc may respell as the size of a table of lambdas.
template <std::size_t Index = 0>
bool register_compositions() {
  if constexpr (Index == SLUICE_COMPOSITIONS) {
    return true;
  } else {
    const std::string name =
        "Seed" + std::to_string(SLUICE_COMPOSITION_SEED) + "Composition" + std::to_string(Index);
    testing::RegisterTest("Property", name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          []() -> Property* { return new composition<Index>; });
    return register_compositions<Index + 1>();
  }
}

[[maybe_unused]] const bool are_registered = register_compositions();

}  // namespace
}  // namespace property::composed
