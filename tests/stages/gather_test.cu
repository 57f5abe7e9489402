#include <cstdint>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Gather = test::on_device;

TEST_F(Gather, LooksEachItemUp) {
  const auto entries = test::random_items<int>(100, -999, 999);
  const auto table = test::buffer_of(entries);
  const auto lookup = [&](const test::tagged_items<int>& in) {
    std::vector<int> found;
    for (const auto& [origin, value] : in) found.push_back(entries[value]);
    return found;
  };
  test::for_each_sample(
      [&](const auto& items, const auto& in) {
        test::expect_stored(items | gather(table), lookup(in));
      },
      [&](const auto& items, const auto& in) {
        EXPECT_TRUE(test::same_items(items | gather(entries) | to<std::vector>(), lookup(in)));
      });
}

TEST_F(Gather, NeverSeesAnIndexThatAFilterRejected) {
  const auto positions = test::buffer_of<int>({2, -1, 0});
  const auto table = test::buffer_of<int>({10, 20, 30});
  test::expect_stored(positions | where(_1 >= 0) | gather(table), std::vector<int>{30, 10});
}

TEST_F(Gather, GivesZeroAndAFaultOutsideTheTable) {
  // The table has spare room, which does not count.
  const auto table = test::buffer_of<int>({10, 20, 30});
  for (const int bad : {-1, 3}) {
    const auto positions = test::buffer_of<int>({2, bad, 0});
    test::expect_fault<index_error>(
        positions | where(_1 >= -9) | gather(table),
        "gather: the index " + std::to_string(bad) + " is outside a table of 3",
        std::vector{30, 0, 10});
  }
}

TEST(GatherOnHost, RefusesAnyIndexOfAnEmptyTableAndHugeUnsignedOnes) {
  const std::vector<int> none;
  const std::vector<int> some{1, 2};
  const std::vector<std::uint64_t> huge{(std::uint64_t{1} << 63) + 1};
  EXPECT_THROW((void)(iota(1) | gather(none) | sum()), index_error);
  EXPECT_THROW((void)(huge | gather(some) | sum()), index_error);
}

TEST(GatherOnHost, PermutesATableThatIsAlsoTheSourceAndTheDestination) {
  std::vector<int> items{1, 2, 0};
  items | gather(items) | into(items);
  EXPECT_EQ(items, (std::vector<int>{2, 0, 1}));
}

TEST(GatherOnHost, OwnsATemporaryTableOfItemsWithNoDefault) {
  using test::labelled;
  const auto pick = gather(std::vector{labelled(5), labelled(6)});
  EXPECT_EQ(iota(2) | reverse() | pick | to<std::vector>(),
            (std::vector{labelled(6), labelled(5)}));
}

}  // namespace
