// Pointers to members, pairs and aggregates.
#include <cmath>
#include <cstdint>
#include <cuda/std/tuple>
#include <cuda/std/utility>
#include <utility>

#include "support/fixtures.hpp"

namespace {

using namespace sluice;
using Members = test::on_device;

struct sale {
  int store;
  bool paid;
  double price;
};

TEST_F(Members, APointerToOneIsACallable) {
  const std::vector<sale> given{{7, true, 4}, {3, false, 9}, {7, true, 1}, {3, true, 2}};
  const thrust::device_vector<sale> sales(given);
  const auto price = transform(&sale::price);
  test::expect_items(sales | where(&sale::paid) | price, std::vector<double>{4, 1, 2});
  test::expect_items(sales | sort_by(&sale::store) | price, std::vector<double>{9, 2, 4, 1});
  test::expect_items(sales | top_k(1, &sale::price) | indices<int>(), std::vector{1});
  test::expect_items(sales | distinct(&sale::store) | price, std::vector<double>{4, 9});
  test::expect_items(sales | group_by(&sale::store, price | sum()) | transform(_2),
                     std::vector<double>{5, 11});
  test::expect_items(sales | where_in(iota(5), &sale::store) | price, std::vector<double>{9, 2});
  EXPECT_EQ(given | price | sum(), 16);
}

template <class Pair>
class Pairs : public test::on_device {
 protected:
  using list = std::vector<Pair>;

  static list given() { return {{2, 5}, {2, -1}, {0, 7}, {2, 5}, {1, 3}}; }
};

using pair_types = testing::Types<cuda::std::pair<int, int>, std::pair<int, int>>;
TYPED_TEST_SUITE(Pairs, pair_types, );

struct product_of_two {
  SLUICE_FN int operator()(int a, int b) const { return a * b; }
};

struct whole_if_it_can {
  template <class... Args>
  SLUICE_FN int operator()(const Args&... /*args*/) const {
    return sizeof...(Args);
  }
};

TYPED_TEST(Pairs, AreUnpackedOnlyForACallableThatNeedsIt) {
  const thrust::device_vector<TypeParam> items(this->given());
  test::expect_returned(items | transform(_1), this->given());
  test::expect_returned(items | transform(_1 + _2), std::vector{7, 1, 7, 7, 4});
  test::expect_returned(items | transform(product_of_two{}), std::vector{10, -2, 0, 10, 3});
  test::expect_returned(items | transform(whole_if_it_can{}), std::vector(5, 1));
  test::expect_returned(items | sort_by(_2) | indices<int>(), std::vector{1, 4, 0, 3, 2});
}

TYPED_TEST(Pairs, AreKeys) {
  using list = typename TestFixture::list;
  const thrust::device_vector<TypeParam> items(this->given());
  test::expect_items(items | sort(), list{{0, 7}, {1, 3}, {2, -1}, {2, 5}, {2, 5}});
  test::expect_returned(items | top_k(3) | indices<int>(), std::vector{0, 3, 1});
  test::expect_returned(items | sort() | unique() | indices<int>(), std::vector{2, 4, 1, 0});
  test::expect_returned(items | group_ids() | cast<int>(), std::vector{0, 1, 2, 0, 3});
  EXPECT_TRUE((items | nth_smallest(2)) == TypeParam(2, -1));
  EXPECT_TRUE((items | sluice::min()) == TypeParam(0, 7));
}

TYPED_TEST(Pairs, AreKeysWithValues) {
  using list = typename TestFixture::list;
  const thrust::device_vector<TypeParam> items(this->given());
  test::expect_items(items | reduce_by_key(), list{{2, 4}, {0, 7}, {2, 5}, {1, 3}});
  test::expect_returned(items | scan_by_key() | take(2), list{{2, 5}, {2, 4}});

  thrust::device_vector<int> totals(3);
  items | scatter(totals, _1 + _2);
  EXPECT_THAT(test::items_of(totals), testing::ElementsAre(7, 3, 9));

  buffer<int> values(5);
  buffer<int> starts(4);
  items | into_segments(values, starts);
  EXPECT_THAT(test::items_of(values), testing::ElementsAre(7, 3, 5, -1, 5));

  buffer<int> keys(5);
  items | into(zip(keys, values));
  EXPECT_THAT(test::items_of(values), testing::ElementsAre(5, -1, 7, 5, 3));
}

using Aggregates = test::on_device;

struct narrow_cell {
  std::int8_t row;
  std::uint8_t column;

  bool operator==(const narrow_cell&) const = default;
};

struct weighted_cell {
  narrow_cell at;
  float weight;

  bool operator==(const weighted_cell&) const = default;
};

struct from_tuple {
  int total = 0;

  from_tuple() = default;
  SLUICE_FN explicit from_tuple(const cuda::std::tuple<int, int>& both)
      : total(cuda::std::get<0>(both) + cuda::std::get<1>(both)) {}
  bool operator==(const from_tuple&) const = default;
};

TEST_F(Aggregates, TakeATupleElementByElement) {
  test::expect_items(grid(2, 2), std::vector<narrow_cell>{{0, 0}, {0, 1}, {1, 0}, {1, 1}});
  test::expect_items(zip(grid(1, 2), repeat(0.5, 2)),
                     std::vector<weighted_cell>{{{0, 0}, 0.5F}, {{0, 1}, 0.5F}});
  const std::vector<from_tuple> cast_whole = zip(iota(2), repeat(5, 2));
  EXPECT_EQ(cast_whole.at(1).total, 6);
}

TEST_F(Aggregates, MustHoldTheOriginsAndTotalsThatTheyGet) {
  buffer<narrow_cell> cells(1000);
  buffer<cuda::std::pair<std::int8_t, int>> pairs(1000);
  test::expect_error<size_error>([&] { grid(200, 2) | coordinates() | into(cells); }, "199");
  test::expect_error<size_error>([&] { iota(200) | with_indices() | into(pairs); }, "199");
  zip(repeat(100, 2), repeat(0U, 2)) | inclusive_scan() | into(cells);
  test::expect_error<size_error>([&] { (void)cells.size(); }, "the total 200");
}

}  // namespace
