#include "property/model.hpp"

#include <algorithm>
#include <range/v3/numeric/accumulate.hpp>
#include <range/v3/view/chunk_by.hpp>
#include <range/v3/view/drop.hpp>
#include <range/v3/view/enumerate.hpp>
#include <range/v3/view/filter.hpp>
#include <range/v3/view/partial_sum.hpp>
#include <range/v3/view/reverse.hpp>
#include <range/v3/view/sliding.hpp>
#include <range/v3/view/stride.hpp>
#include <range/v3/view/take.hpp>
#include <range/v3/view/transform.hpp>
#include <range/v3/view/unique.hpp>
#include <utility>

namespace property {

namespace views = ranges::views;

namespace {

using entry = model::entry;

bool same_value(const entry& a, const entry& b) { return a.value == b.value; }
bool same_key(const entry& a, const entry& b) { return a.key == b.key; }
entry add_to_later(const entry& a, const entry& b) { return {b.origin, a.value + b.value, b.key}; }

}  // namespace

template <class Range>
model model::with(Range&& entries, bool pairs) const {
  model result;
  for (const entry& each : entries) result.entries_.push_back(each);
  result.has_pairs_ = pairs;
  result.is_reduced_ = is_reduced_;
  return result;
}

template <class F>
model model::mapped(const F& f, bool pairs) const {
  return with(entries_ | views::transform(f), pairs);
}

model model::reduced(const entry& result) {
  model one;
  one.entries_ = {result};
  one.is_reduced_ = true;
  return one;
}

model::model(const std::vector<int>& source) {
  entries_.reserve(source.size());
  for (const int value : source) entries_.push_back({size(), value});
}

numbers model::flattened() const {
  numbers all;
  for (const entry& each : entries_) {
    if (has_pairs_) all.push_back(each.key);
    all.push_back(each.value);
  }
  return all;
}

model model::renumbered() const {
  model result = *this;
  number position = 0;
  for (entry& each : result.entries_) each.origin = position++;
  return result;
}

model model::counted(number length) const { return take(length).renumbered(); }

model model::concat(const model& later) const {
  model result = *this;
  result.entries_.insert(result.entries_.end(), later.entries_.begin(), later.entries_.end());
  return result.renumbered();
}

model model::zip(const model& values) const {
  const auto paired = [&](entry e) {
    return entry{e.origin, values.entries_.at(e.origin).value, e.value};
  };
  return renumbered().mapped(paired, true);
}

model model::where(function is_kept) const {
  return with(entries_ | views::filter([=](entry e) { return is_kept(e.value) != 0; }), has_pairs_);
}

model model::over(number limit) const {
  return with(entries_ | views::filter([=](entry e) { return e.value > limit; }), has_pairs_);
}

model model::up_to(number limit) const {
  return with(entries_ | views::filter([=](entry e) { return e.value <= limit; }), has_pairs_);
}

model model::where_mask(const std::vector<int>& mask) const {
  return with(entries_ | views::filter([&](entry e) { return mask.at(e.origin) != 0; }),
              has_pairs_);
}

model model::transform(function f) const {
  return mapped([=](entry e) { return entry{e.origin, f(e.value)}; }, false);
}

model model::transform_pairs(number (*f)(number key, number value)) const {
  return mapped([=](entry e) { return entry{e.origin, f(e.key, e.value)}; }, false);
}

model model::gather(const std::vector<int>& table) const {
  return mapped([&](entry e) { return entry{e.origin, table.at(e.value)}; }, false);
}

model model::lower_bound(const std::vector<int>& table) const {
  const auto search = [&](entry e) {
    return entry{e.origin, std::ranges::lower_bound(table, e.value) - table.begin()};
  };
  return mapped(search, false);
}

model model::indices() const {
  return mapped([](entry e) { return entry{e.origin, e.origin}; }, false);
}

model model::with_indices() const {
  return mapped([](entry e) { return entry{e.origin, e.value, e.origin}; }, true);
}

model model::coordinates(number columns) const {
  return mapped([=](entry e) { return entry{e.origin, e.origin % columns, e.origin / columns}; },
                true);
}

model model::with_column(number columns) const {
  return mapped([=](entry e) { return entry{e.origin, e.value, e.origin % columns}; }, true);
}

model model::with_key(function key) const {
  return mapped([=](entry e) { return entry{e.origin, e.value, key(e.value)}; }, true);
}

model model::unordered() const {
  model result = *this;
  result.is_unordered_ = true;
  return result;
}

model model::enumerate() const {
  const auto numbered = [](const auto& pair) {
    return entry{pair.second.origin, pair.second.value, static_cast<number>(pair.first)};
  };
  return with(entries_ | views::enumerate | views::transform(numbered), true);
}

model model::take(number n) const { return with(entries_ | views::take(n), has_pairs_); }
model model::drop(number n) const { return with(entries_ | views::drop(n), has_pairs_); }
model model::stride(number k) const { return with(entries_ | views::stride(k), has_pairs_); }
model model::reverse() const { return with(entries_ | views::reverse, has_pairs_); }

model model::pairwise() const {
  const auto paired = [](auto two) { return entry{two[0].origin, two[1].value, two[0].value}; };
  return with(entries_ | views::sliding(2) | views::transform(paired), true);
}

model model::inclusive_sum() const {
  return with(entries_ | views::partial_sum(add_to_later), has_pairs_);
}

model model::inclusive_max() const {
  const auto larger = [](entry a, entry b) { return entry{b.origin, std::max(a.value, b.value)}; };
  return with(entries_ | views::partial_sum(larger), false);
}

model model::exclusive_sum(number init) const {
  model result = *this;
  for (entry& each : result.entries_) init += std::exchange(each.value, init);
  return result;
}

model model::offsets() const {
  model result = *this;
  result.entries_.push_back({size(), 0});
  return result.exclusive_sum(0);
}

model model::expand(function count) const {
  model result;
  for (const entry& parent : entries_) {
    for (number i = 0; i < count(parent.value); ++i) {
      result.entries_.push_back({parent.origin, parent.value + i});
    }
  }
  return result;
}

model model::sort_by(function key) const {
  model result = *this;
  std::ranges::stable_sort(result.entries_, {}, [=](const entry& e) { return key(e.value); });
  return result;
}

model model::unique() const { return with(entries_ | views::unique(same_value), false); }

model model::run_lengths() const {
  const auto measured = [](auto run) {
    return entry{run.front().origin, ranges::distance(run), run.front().value};
  };
  return with(entries_ | views::chunk_by(same_value) | views::transform(measured), true);
}

model model::sum_by_key() const {
  const auto summed = [](auto run) {
    return entry{run.front().origin, ranges::accumulate(run, number{0}, {}, &entry::value),
                 run.front().key};
  };
  return with(entries_ | views::chunk_by(same_key) | views::transform(summed), true);
}

model model::inclusive_sum_by_key() const {
  const auto add_within_run = [](entry a, entry b) {
    return same_key(a, b) ? add_to_later(a, b) : b;
  };
  return with(entries_ | views::partial_sum(add_within_run), true);
}

model model::each(const std::vector<int>& offsets, model (*body)(const model&)) const {
  model result;
  result.has_pairs_ = body(model{}).has_pairs_;
  for (std::size_t group = 0; group + 1 < offsets.size(); ++group) {
    const auto members = entries_ | views::take(offsets[group + 1]) | views::drop(offsets[group]);
    const model part = body(with(members, false));
    for (entry each : part.entries_) {
      if (part.is_reduced_) each.origin = static_cast<number>(group);
      result.entries_.push_back(each);
    }
  }
  return result;
}

model model::count() const { return reduced({0, size()}); }

model model::sum() const {
  return reduced({0, ranges::accumulate(entries_, number{0}, {}, &entry::value)});
}

model model::first(number fallback) const {
  return reduced(entries_.empty() ? entry{fallback, fallback} : entries_.front());
}

model model::min(number fallback) const {
  if (entries_.empty()) return first(fallback);
  return reduced(*std::ranges::min_element(entries_, {}, &entry::value));
}

model model::max(number fallback) const {
  if (entries_.empty()) return first(fallback);
  return reduced(*std::ranges::max_element(entries_, {}, &entry::value));
}

model model::histogram(number bins, number width) const {
  model result(std::vector<int>(static_cast<std::size_t>(bins)));
  for (const entry& each : entries_) {
    if (each.value / width < bins) ++result.entries_[each.value / width].value;
  }
  return result;
}

}  // namespace property
