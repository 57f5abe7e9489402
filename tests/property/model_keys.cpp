// The model's operators on keys, written with the standard library's maps and set functions.
#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "property/model.hpp"

namespace property {

model model::listed(std::vector<entry> entries, bool pairs) {
  model result;
  result.entries_ = std::move(entries);
  result.has_pairs_ = pairs;
  return result;
}

model model::combined(const model& later, set_rule rule) const {
  const function itself = [](number x) { return x; };
  const std::vector<entry> both = sort_by(itself).concat(later.sort_by(itself)).entries_;
  std::vector<entry> out;
  const auto run = [&](const auto& operation) {
    const auto middle = both.begin() + size();
    operation(both.begin(), middle, middle, both.end(), std::back_inserter(out),
              std::ranges::less{}, &entry::value, &entry::value);
  };
  if (rule == set_rule::merge) run(std::ranges::merge);
  if (rule == set_rule::either) run(std::ranges::set_union);
  if (rule == set_rule::both) run(std::ranges::set_intersection);
  if (rule == set_rule::only_first) run(std::ranges::set_difference);
  if (rule == set_rule::only_one) run(std::ranges::set_symmetric_difference);
  return listed(out, false);
}

model model::equal_range(const std::vector<int>& table) const {
  std::vector<entry> out;
  for (const entry& each : entries_) {
    const auto ties = std::ranges::equal_range(table, each.value);
    out.push_back({each.origin, ties.end() - table.begin(), ties.begin() - table.begin()});
  }
  return listed(out, true);
}

model model::upper_bound(const std::vector<int>& table) const {
  return listed(equal_range(table).entries_, false);
}

model model::gather_or(const std::vector<int>& table, number fallback) const {
  model result = *this;
  for (entry& each : result.entries_) {
    each.value = each.value >= 0 && each.value < std::ssize(table) ? table[each.value] : fallback;
  }
  return result;
}

model model::group_ids(function key) const {
  std::map<number, number> ids;
  model result = *this;
  for (entry& each : result.entries_) {
    each.value = ids.try_emplace(key(each.value), std::ssize(ids)).first->second;
  }
  return result;
}

model model::distinct(function key) const {
  const model ids = group_ids(key);
  std::vector<entry> out;
  for (number i = 0; i < size(); ++i) {
    if (ids.entries_[i].value == std::ssize(out)) out.push_back(entries_[i]);
  }
  return listed(out, false);
}

model model::group_by(function key, model (*reduce)(const model&)) const {
  std::map<number, std::vector<entry>> members;
  for (const entry& each : entries_) members[key(each.value)].push_back(each);
  std::vector<entry> out;
  for (const entry& first : distinct(key).entries_) {
    const number own = key(first.value);
    out.push_back({first.origin, reduce(listed(members[own], false)).entries_.at(0).value, own});
  }
  return listed(out, true);
}

model model::index_in(const std::vector<int>& table, function key) const {
  model result = *this;
  for (entry& each : result.entries_) {
    const auto found = std::ranges::find(table, key(each.value));
    each.value = found == table.end() ? -1 : found - table.begin();
  }
  return result;
}

model model::where_in(const std::vector<int>& table, function key, bool wanted) const {
  model result = *this;
  std::erase_if(result.entries_, [&](const entry& each) {
    return (std::ranges::find(table, key(each.value)) != table.end()) != wanted;
  });
  return result;
}

model model::join(const std::vector<int>& table, function key, bool keeps_all) const {
  std::vector<entry> out;
  for (const entry& each : entries_) {
    const std::size_t before = out.size();
    const number sought = key(each.value);
    for (number at = 0; at < std::ssize(table); ++at) {
      if (table[at] == sought) out.push_back({each.origin, at, each.value});
    }
    if (keeps_all && out.size() == before) out.push_back({each.origin, -1, each.value});
  }
  return listed(out, true);
}

}  // namespace property
