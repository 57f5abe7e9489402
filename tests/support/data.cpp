#include "support/data.hpp"

#include <cstdlib>

namespace test {

using sluice::index_t;

bool light() {
  static const bool asked = std::getenv("SLUICE_TEST_LIGHT") != nullptr;
  return asked;
}

std::vector<index_t> edge_lengths(index_t largest) {
  if (light()) {
    std::vector<index_t> few{0, 1, 33, 1024, 8193};
    std::erase_if(few, [&](index_t n) { return n > largest + 1; });
    return few;
  }
  std::vector<index_t> lengths{0, 1, 2};
  for (index_t power = 4; power <= largest; power *= 2) {
    lengths.insert(lengths.end(), {power - 1, power, power + 1});
  }
  return lengths;
}

const char* name_of(pattern kind) {
  constexpr std::array names{"none", "all", "one", "clustered", "alternating", "sparse", "half"};
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<int> patterned_integers(pattern kind, index_t n, std::uint32_t seed) {
  std::vector<int> items(static_cast<std::size_t>(n));
  if (n == 0) return items;

  std::mt19937 draw(seed);
  const std::array<std::size_t, 3> lone_places{0, items.size() - 1, draw() % items.size()};
  const std::size_t lone = lone_places[draw() % lone_places.size()];
  std::size_t cluster_end = 0;
  bool in_cluster = draw() % 2 == 0;

  const auto matches = [&](std::size_t i, std::size_t bits) {
    if (kind == pattern::clustered && i == cluster_end) {
      in_cluster = !in_cluster;
      cluster_end += 1 + (draw() % (1 + (items.size() >> (2 + (bits % 8)))));
    }
    switch (kind) {
      case pattern::none:
        return false;
      case pattern::all:
        return true;
      case pattern::one:
        return i == lone;
      case pattern::clustered:
        return in_cluster;
      case pattern::alternating:
        return (i + seed) % 2 == 0;
      case pattern::sparse:
        return bits % 100 == 0;
      case pattern::half:
        return bits % 2 == 0;
    }
    return false;
  };

  for (std::size_t i = 0; i < items.size(); ++i) {
    const auto bits = draw();
    const auto noise = static_cast<int>(bits % 256);
    if (matches(i, bits / 256)) {
      items[i] = match_limit + 1 + (noise % (127 - match_limit));
    } else if (noise >= 128) {
      items[i] = noise % (match_limit + 1);
    }
  }
  return items;
}

}  // namespace test
