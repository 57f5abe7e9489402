#include <cstdint>
#include <cuda/std/tuple>
#include <string>

#include "support/expect.hpp"
#include "support/groups.hpp"

namespace {

using namespace sluice;
using RunLengths = test::on_device;
using key_and_length = cuda::std::tuple<int, index_t>;

TEST_F(RunLengths, MeasuresEachRun) {
  test::for_each_grouping([](const std::vector<int>& offsets) {
    const auto keys = test::keys_for(offsets);
    std::vector<key_and_length> expected;
    test::for_each_group(offsets, [&](int begin, int end) {
      if (begin != end) expected.emplace_back(keys[begin], end - begin);
    });
    const auto items = test::buffer_of(keys);
    test::expect_stored(items | run_lengths(), expected);
  });
}

TEST_F(RunLengths, CarriesLongRunsAcrossWarpsAndTiles) {
  const std::vector<key_and_length> expected{{1, 26}, {2, 838}, {3, 1}, {4, 70'000}, {5, 5167}};
  std::vector<int> keys;
  for (const auto& [key, length] : expected) keys.insert(keys.end(), length, key);
  const auto items = test::buffer_of(keys);
  test::expect_items(items | run_lengths(), expected);
}

TEST_F(RunLengths, CountsOnlyWhatAFilterKeeps) {
  const auto keys = test::buffer_of<int>({0, 5, 0, 5, 7, 0});
  test::expect_stored(keys | where(_1 > 0) | run_lengths(),
                      std::vector<key_and_length>{{5, 2}, {7, 1}});
}

TEST_F(RunLengths, MeasuresAHugeRun) {
  const index_t n = (index_t{1} << 31) + 3;
  const std::vector<key_and_length> runs = repeat(7, n) | run_lengths();
  EXPECT_EQ(runs, (std::vector<key_and_length>{{7, n}}));
}

TEST(RunLengthsOnHost, GivesTheFirstItemsOrigin) {
  const std::vector<std::string> words{"a", "a", "bb", "a", "a"};
  const std::vector<index_t> firsts = words | run_lengths() | indices();
  EXPECT_EQ(firsts, (std::vector<index_t>{0, 2, 3}));
}

TEST(RunLengthsOnHost, RefusesATypeThatALengthCouldOverflow) {
  const std::vector<int> keys(300);
  using narrow = std::vector<cuda::std::tuple<int, std::uint8_t>>;
  test::expect_error<size_error>([&] { (void)(keys | run_lengths() | to<narrow>()); }, "300");
}

}  // namespace
