// Serial answers for what runs inside each(...).
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "support/groups.hpp"
#include "support/oracle.hpp"

namespace test {

using members = tagged_items<int>;

/// The items at `first`, `first + stride`, ..., with their positions.
inline members members_at(const std::vector<int>& values, int first, int count, int stride = 1) {
  members group;
  for (int i = 0; i < count; ++i)
    group.emplace_back(first + (i * stride), values[first + (i * stride)]);
  return group;
}

inline std::vector<members> segments_of(const std::vector<int>& values,
                                        const std::vector<int>& offsets) {
  std::vector<members> groups;
  for_each_group(offsets, [&](int begin, int end) {
    groups.push_back(members_at(values, begin, end - begin));
  });
  return groups;
}

inline std::vector<members> windows_of(const std::vector<int>& values, int size) {
  std::vector<members> groups;
  for (int first = 0; first + size <= std::ssize(values); ++first)
    groups.push_back(members_at(values, first, size));
  return groups;
}

inline int value_of(const tagged<int>& member) { return cuda::std::get<1>(member); }

template <class Cmp = std::less<>>
members sorted(members group, Cmp cmp = {}) {
  std::ranges::stable_sort(group, cmp, value_of);
  return group;
}

inline members sliced(members group, int skipped, int most) {
  group.erase(group.begin(), group.begin() + std::min<sluice::index_t>(skipped, std::ssize(group)));
  if (std::ssize(group) > most) group.resize(most);
  return group;
}

inline members from(members group, int floor) {
  std::erase_if(group, [&](const auto& member) { return value_of(member) < floor; });
  return group;
}

/// What `f(group)` gives for each, one after another.
template <class F>
auto flattened(const std::vector<members>& groups, const F& f) {
  decltype(f(members{})) all;
  for (const members& group : groups) {
    const auto results = f(group);
    all.insert(all.end(), results.begin(), results.end());
  }
  return all;
}

/// `f(group)` for each.
template <class F>
auto results_of(const std::vector<members>& groups, const F& f) {
  return test::flattened(groups, [&](const members& group) { return std::vector{f(group)}; });
}

}  // namespace test
