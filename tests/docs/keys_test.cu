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

struct is_odd {
  SLUICE_FN bool operator()(int x) const { return x % 2 == 1; }
};

struct same_key {
  using pair = cuda::std::tuple<int, int>;

  SLUICE_FN bool operator()(const pair& a, const pair& b) const {
    return cuda::std::get<0>(a) == cuda::std::get<0>(b);
  }
};

using FromThrustPage = test::on_device;

TEST_F(FromThrustPage, TheRowsThatAreNoSingleOperator) {
  using ints = std::vector<int>;
  thrust::device_vector<int> a{2, 3, 3, 4, 7};
  thrust::device_vector<int> b{1, 2, 3, 4, 5};
  const auto fetch = to<ints>();
  EXPECT_EQ(b | sort_by(is_odd{}, std::greater<>{}) | fetch, (ints{1, 3, 5, 2, 4}));
  EXPECT_EQ(
      chunk_by(zip(a, b), same_key{}) | each(transform(_2) | exclusive_scan(0, _1 + _2)) | fetch,
      (ints{0, 0, 2, 0, 0}));
  EXPECT_EQ(chunk_by(a, _2 - _1 < 2) | each(first()) | fetch, (ints{2, 7}));
  zip(b, a) | into(zip(a, b));
  EXPECT_EQ(concat(a, b) | fetch, (ints{1, 2, 3, 4, 5, 2, 3, 3, 4, 7}));
}

}  // namespace
