// The model of windows, chunks, ranks and joint reductions.
#include <algorithm>
#include <utility>

#include "property/model.hpp"

namespace property {

model model::with_group(const std::vector<int>& offsets) const {
  std::vector<entry> members;
  for (std::size_t group = 0; group + 1 < offsets.size(); ++group) {
    for (int at = offsets[group]; at < offsets[group + 1]; ++at) {
      members.push_back(
          {entries_.at(at).origin, entries_.at(at).value, static_cast<number>(group)});
    }
  }
  return listed(std::move(members), true);
}

model model::each_window(number width, model (*body)(const model&)) const {
  std::vector<entry> results;
  for (number first = 0; first + width <= size(); ++first) {
    const auto begin = entries_.begin() + first;
    results.push_back({first, body(listed({begin, begin + width}, false)).entries_.at(0).value});
  }
  return listed(std::move(results), false);
}

std::vector<int> model::chunk_offsets(function key) const {
  std::vector<int> edges{0};
  for (int at = 1; at <= size(); ++at) {
    if (at == size() || key(entries_[at].value) != key(entries_[at - 1].value)) edges.push_back(at);
  }
  return edges;
}

model model::nth_smallest(number k, number fallback) const {
  return sort_by([](number x) { return x; }).drop(k).first(fallback);
}

model model::count_and_sum() const {
  model both = reduced({0, sum().entries_.front().value, size()});
  both.has_pairs_ = true;
  return both;
}

model model::scaled_moments() const {
  const number total = sum().entries_.front().value;
  const number squares = transform([](number x) { return x * x; }).sum().entries_.front().value;
  return reduced({0, total + (size() * squares) - (total * total)});
}

}  // namespace property
