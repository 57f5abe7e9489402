// The sample of docs/reference/keys.md.
#include <gmock/gmock.h>

#include <sluice/sluice.hpp>
#include <vector>

namespace {

using namespace sluice;
using testing::ElementsAre;

TEST(KeysSample, GroupsAndLooksUp) {
  constexpr int east = 2;
  const std::vector<int> store{7, 3, 7};
  const std::vector<int> price{10, 20, 30};
  const std::vector<int> id{3, 7};
  const std::vector<int> region{1, east};
  // [begin keys]
  const auto by_store = zip(store, price) | group_by(_1, count(), transform(_2) | sum());
  const auto eastern = zip(id, region) | where(_2 == east) | transform(_1);
  const auto eastern_sales = store | where_in(eastern) | indices();
  const auto region_of_sale = store | join(id) | transform(_2) | gather(region);
  // [end keys]
  using row = cuda::std::tuple<int, index_t, std::int64_t>;
  EXPECT_EQ(by_store | to<std::vector>(), (std::vector<row>{{7, 2, 40}, {3, 1, 20}}));
  EXPECT_THAT(eastern_sales | to<std::vector>(), ElementsAre(0, 2));
  EXPECT_THAT(region_of_sale | to<std::vector>(), ElementsAre(east, 1, east));
}

}  // namespace
