#include <cstdint>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using Zip = test::on_device;

using zipped_pair = cuda::std::tuple<int, float>;

TEST_F(Zip, PairsItemsByPosition) {
  for (const index_t n : test::edge_lengths(1 << 13)) {
    const auto keys = test::random_items<int>(n, 0, 9);
    const auto weights = test::random_items<float>(n, 0, 9, 2);
    std::vector<zipped_pair> expected;
    for (index_t i = 0; i < n; ++i) {
      if (static_cast<float>(keys[i]) < weights[i]) expected.emplace_back(keys[i], weights[i]);
    }
    const thrust::device_vector<int> a(keys);
    const thrust::device_vector<float> b(weights);
    test::expect_stored(zip(a, b) | where(_1 < _2), expected);
  }
}

TEST_F(Zip, MapsAndSumsColumnsOfAnySizeAndAlignment) {
  for (const index_t n : test::edge_lengths(1 << 13)) {
    const auto small = test::random_items<std::int8_t>(n + 3, 0, 9);
    const auto large = test::random_items<index_t>(n + 1, 0, 9, 2);
    std::vector<index_t> products;
    index_t total = 0;
    for (index_t i = 0; i < n; ++i) {
      products.push_back(small[i + 3] * large[i + 1]);
      if (small[i + 3] > 6) total += products.back();
    }
    const auto a = test::buffer_of(small);
    const auto b = test::buffer_of(large);
    const auto pairs = zip(device_span(a.data() + 3, n), device_span(b.data() + 1, n));
    test::expect_stored(pairs | transform(_1 * _2), products);
    test::expect_value(pairs | where(_1 > 6) | transform(_1 * _2), sum(), total);
  }
}

/// Keeps the pairs that start with 1, and counts its calls at the place that they name.
struct count_pair_calls {
  int* calls;

  SLUICE_FN bool operator()(int flag, int place) const { return ++calls[place], flag == 1; }
};

TEST_F(Zip, ReducesWithOneCallOfThePredicateAnItem) {
  const auto flags = test::buffer_of<int>({1, 0, 1});
  const auto places = test::buffer_of<int>({2, 0, 1});
  test::for_each_waiting_route([&](const test::route& way) {
    auto calls = test::buffer_of<int>({0, 0, 0});
    EXPECT_EQ(zip(flags, places) | test::on(way) | where(count_pair_calls{calls.data()}) |
                  transform(_2) | sum(),
              3);
    EXPECT_EQ(test::download(calls.data(), 3), (std::vector<int>{1, 1, 1}));
  });
}

TEST_F(Zip, OfUnequalDeviceLengthsIsAsLongAsTheShortest) {
  const auto a = test::buffer_of<int>({1, 2, 3});
  const auto b = test::buffer_of<float>({4, 5, 6}, 7);
  test::expect_stored(zip(a, b), std::vector<zipped_pair>{{1, 4.F}, {2, 5.F}, {3, 6.F}});

  const auto shorter = test::buffer_of<float>({4, 5});
  buffer<zipped_pair> out(9);
  test::for_each_route([&](const test::route& way) {
    test::expect_error<size_error>([&] { test::run(way, zip(a, shorter), into(out)); },
                                   "zip: the lengths 3 and 2 differ");
    EXPECT_EQ(out.size(), 2);
  });
}

TEST_F(Zip, OfBuffersSetsEveryLengthAndHasTheLeastCapacity) {
  buffer<int> places(9);
  buffer<float> values(3);
  const auto both = into(zip(places, values));
  const auto from = [](int least) { return zip(iota(5), iota(10, 15)) | where(_1 >= least); };
  test::for_each_route([&](const test::route& way) {
    test::run(way, from(3), both);
    EXPECT_EQ(test::download(places.data(), places.size()), (std::vector<int>{3, 4}));
    EXPECT_EQ(test::download(values.data(), values.size()), (std::vector<float>{13, 14}));
    EXPECT_EQ(values | count(), 2);

    test::expect_error<capacity_error>([&] { test::run(way, from(0), both); }, "5 items");
    EXPECT_EQ(places.size(), 3);
    EXPECT_EQ(values.size(), 3);

    test::run(way, from(5), both);
    EXPECT_EQ(places.size() + values.size(), 0);
  });
}

TEST_F(Zip, SwapsInPlace) {
  const auto first = test::random_items<int>(5000, 0, 99);
  const auto second = test::random_items<int>(5000, 0, 99, 2);
  test::for_each_route([&](const test::route& way) {
    thrust::device_vector<int> a(first);
    thrust::device_vector<int> b(second);
    test::run(way, zip(a, b), into(zip(b, a)));
    EXPECT_TRUE(test::same_items(test::download(a.data().get(), 5000), second));
    EXPECT_TRUE(test::same_items(test::download(b.data().get(), 5000), first));
  });
}

TEST(ZipOnHost, RefusesUnequalLengths) {
  std::vector<int> two(2);
  std::vector<int> three(3);
  test::expect_error<size_error>([&] { return zip(two, two, three) | count(); }, "2 and 3");
  test::expect_error<size_error>([&] { zip(iota(2), iota(2)) | into(zip(three, two)); }, "3 and 2");
}

TEST(ZipOnHost, HasOriginsOfItsOwn) {
  const std::vector<int> values{1, 2, 3};
  EXPECT_EQ(zip(values | reverse(), values) | where(_1 > _2) | indices() | to<std::vector>(),
            std::vector<index_t>{0});
}

TEST(ZipOnHost, TakesOneRangeAndNestedZips) {
  std::vector<int> a(2);
  std::vector<int> b(2);
  zip(zip(iota(1, 3), iota(5, 7))) | into(zip(zip(a, b)));
  EXPECT_EQ(a, (std::vector<int>{1, 2}));
  EXPECT_EQ(b, (std::vector<int>{5, 6}));
}

TEST(ZipOnHost, KeepsTheShapeOfAMatrix) {
  const std::vector<int> values{0, 1, 2, 3, 9, 5};
  EXPECT_EQ(
      zip(iota(6), matrix(values, 2, 3)) | where(_1 != _2) | coordinates() | to<std::vector>(),
      (std::vector<cuda::std::tuple<index_t, index_t>>{{1, 1}}));
}

TEST(ZipOnHost, KeepsTheNarrowingCheckOfItsParts) {
  std::vector<std::int8_t> narrow(200);
  std::vector<int> wide(200);
  const auto items = zip(iota(200), iota(200) | indices());
  test::expect_error<size_error>([&] { items | into(zip(wide, narrow)); }, "199");
  items | into(zip(narrow, wide));
  EXPECT_EQ(wide.back(), 199);
}

}  // namespace
