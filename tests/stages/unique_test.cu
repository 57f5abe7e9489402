#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "support/expect.hpp"
#include "support/groups.hpp"

namespace {

using namespace sluice;
using Unique = test::on_device;

TEST_F(Unique, KeepsTheFirstOfEachRun) {
  test::for_each_grouping([](const std::vector<int>& offsets) {
    auto expected = test::keys_for(offsets);
    const auto keys = test::buffer_of(expected);
    expected.erase(std::unique(expected.begin(), expected.end()), expected.end());
    test::expect_stored(keys | unique(), expected);
  });
}

TEST_F(Unique, JoinsRunsAcrossAFilterAndKeepsOrigins) {
  const auto keys = test::buffer_of<int>({0, 5, 0, 5, 7, 7, 0, 5});
  test::expect_stored(keys | where(_1 > 0) | unique() | indices(), std::vector<index_t>{1, 4, 7});
}

TEST_F(Unique, WorksInPlace) {
  auto keys = test::buffer_of<int>({1, 1, 2, 2, 2, 1});
  keys | unique() | into(keys);
  EXPECT_EQ(test::download(keys.data(), keys.size()), (std::vector<int>{1, 2, 1}));
}

TEST(UniqueOnHost, ComparesAsEqualityDoes) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  constexpr float inf = std::numeric_limits<float>::infinity();
  const std::vector<float> items{nan, nan, -0.0F, 0.0F, inf, inf};
  const std::vector<index_t> firsts = items | unique() | indices();
  EXPECT_EQ(firsts, (std::vector<index_t>{0, 1, 2, 4}));
}

TEST(UniqueOnHost, TakesItemsThatOwnMemory) {
  const std::vector<std::string> words{"a", "a", "bb", "a"};
  const std::vector<std::string> firsts = words | unique();
  EXPECT_EQ(firsts, (std::vector<std::string>{"a", "bb", "a"}));
}

}  // namespace
