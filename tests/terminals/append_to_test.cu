#include <cstdint>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using AppendTo = test::on_device;

TEST_F(AppendTo, AddsSurvivorsAfterTheItemsThatAreThere) {
  for (const index_t n : test::edge_lengths(1 << 14)) {
    const auto values = test::random_items<int>(n, 0, 9);
    const auto items = test::buffer_of(values);
    std::vector<int> expected{-1, -2, -3};
    for (const int limit : {4, 9, 7}) {
      std::ranges::copy_if(values, std::back_inserter(expected), [&](int v) { return v > limit; });
    }
    test::for_each_route([&](const test::route& way) {
      auto out = test::buffer_of<int>({-1, -2, -3}, 2 * n);
      for (const int limit : {4, 9, 7}) test::run(way, items | where(_1 > limit), append_to(out));
      EXPECT_TRUE(test::same_items(test::download(out.data(), out.size()), expected));
    });
  }
}

TEST_F(AppendTo, AppendsASourceToItself) {
  test::for_each_route([&](const test::route& way) {
    auto items = test::buffer_of<int>({1, 5});
    test::run(way, items, append_to(items));
    test::run(way, items | where(_1 > 1), append_to(items));
    EXPECT_EQ(test::download(items.data(), items.size()), (std::vector<int>{1, 5, 1, 5, 5, 5}));
  });
}

TEST_F(AppendTo, KeepsWhatFitsAndNeedsTheTotal) {
  test::for_each_route([&](const test::route& way) {
    auto out = test::buffer_of<int>({7, 8}, 2);
    EXPECT_THAT([&] { test::run(way, iota(5), append_to(out)); },
                testing::Throws<capacity_error>(testing::Property(&capacity_error::needed, 7)));
    EXPECT_EQ(test::download(out.data(), out.size()), (std::vector<int>{7, 8, 0, 1}));
  });
}

TEST_F(AppendTo, AppendsAgainAtEachReplayOfAGraph) {
  context ctx;
  buffer<int> out(9);
  ctx.reserve(iota(2), append_to(out));
  const test::graph twice(ctx.stream(), [&] { iota(2) | on(ctx) | append_to(out); });
  twice.replay();
  twice.replay();
  EXPECT_EQ(test::download(out.data(), out.size(ctx)), (std::vector<int>{0, 1, 0, 1}));
}

TEST(AppendToOnHost, ChecksTheLengthOfACountedRange) {
  std::vector<int> out(200);
  int length = 1;
  iota(5, 7) | append_to(counted(out, &length));
  EXPECT_EQ(counted(out, &length) | to<std::vector>(), (std::vector<int>{0, 5, 6}));

  length = -4;
  test::expect_error<size_error>([&] { iota(1) | append_to(counted(out, &length)); }, "length -4");
  std::int8_t narrow = 0;
  test::expect_error<size_error>([&] { iota(1) | append_to(counted(out, &narrow)); }, "127");
}

TEST(AppendToOnHost, NeedsTheLengthsOfAZipToAgree) {
  std::vector<int> a(4);
  std::vector<int> b(4);
  int in_a = 1;
  int in_b = 1;
  const auto both = append_to(zip(counted(a, &in_a), counted(b, &in_b)));
  zip(iota(1, 3), iota(3, 5)) | both;
  EXPECT_EQ(b, (std::vector<int>{0, 3, 4, 0}));
  EXPECT_EQ(in_b, 3);
  in_b = 2;
  test::expect_error<size_error>([&] { zip(iota(1), iota(1)) | both; }, "3 and 2");
}

}  // namespace
