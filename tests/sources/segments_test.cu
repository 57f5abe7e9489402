#include <cstdint>
#include <string_view>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using Segments = test::on_device;

/// Both a reduction and a scan must report the offsets, and leave the route fit for more work.
void expect_bad_offsets(const std::vector<int>& values, const std::vector<int>& offsets,
                        std::string_view text) {
  const auto items = test::buffer_of(values);
  const auto edges = test::buffer_of(offsets);
  buffer<std::int64_t> out(std::ssize(values) + std::ssize(offsets));
  test::for_each_route([&](const test::route& way) {
    test::expect_error<size_error>(
        [&] { test::run(way, segments(items, edges) | each(sum()), into(out)); }, text);
    test::expect_error<size_error>(
        [&] { test::run(way, segments(items, edges) | each(inclusive_scan()), into(out)); }, text);
  });
}

TEST_F(Segments, MayLeaveOutItemsAtBothEnds) {
  const auto items = test::buffer_of<int>({1, 2, 3, 4, 5, 6});
  const auto edges = test::buffer_of<int>({1, 3, 3, 5});
  test::expect_stored(segments(items, edges) | each(sum()), std::vector<std::int64_t>{5, 0, 9});
  test::expect_stored(segments(items, edges) | each(inclusive_scan()),
                      std::vector<std::int64_t>{2, 5, 4, 9});
}

TEST_F(Segments, ReportsOffsetsThatDecrease) {
  expect_bad_offsets({1, 2, 3, 4}, {0, 3, 2, 4}, "segments: the offsets decrease, from 3 to 2");
  expect_bad_offsets({1, 2, 3, 4}, {4, 0}, "from 4 to 0");
}

TEST_F(Segments, ReportsOffsetsOutsideTheRealLength) {
  expect_bad_offsets({1, 2, 3, 4}, {0, 2, 5}, "segments: the offset 5 is outside the 4 items");
  expect_bad_offsets({1, 2, 3, 4}, {-1, 2, 4}, "the offset -1 is outside");
  expect_bad_offsets({}, {0, 1 << 30}, "is outside the 0 items");
}

TEST_F(Segments, SurvivesRandomOffsets) {
  expect_bad_offsets(std::vector<int>(20000, 1), test::random_items<int>(300, -5000, 25000),
                     "segments: the offset");
}

TEST_F(Segments, ReportsMissingOffsets) {
  expect_bad_offsets({1, 2}, {}, "n groups have n + 1");
  const std::vector<int> none;
  test::expect_error<size_error>(
      [&] { (void)(segments(none, none) | each(sum()) | to<std::vector>()); }, "no offsets");
}

TEST_F(Segments, ReadsItsOffsetsAnewInEachReplay) {
  const auto items = test::buffer_of<int>({1, 2, 3, 4});
  auto edges = test::buffer_of<int>({0, 1, 4});
  const auto later_edges = test::buffer_of<int>({0, 2, 3, 4});
  buffer<std::int64_t> out(5);
  context ctx;
  const auto sums = segments(items, edges) | each(sum());
  ctx.reserve(sums, into(out));
  const test::graph step(ctx.stream(), [&] { sums | on(ctx) | into(out); });
  step.replay();
  EXPECT_EQ(test::download(out.data(), out.size(ctx)), (std::vector<std::int64_t>{1, 9}));
  later_edges | on(ctx) | into(edges);
  step.replay();
  EXPECT_EQ(test::download(out.data(), out.size(ctx)), (std::vector<std::int64_t>{3, 3, 4}));
}

TEST(SegmentsOnHost, TakesPipelinesAndNumbersTheirItemsAnew) {
  const std::vector<int> items{9, 1, 2, 7};
  const std::vector<int> sizes{1, 3};
  const auto groups = segments(items | reverse(), sizes | offsets());
  EXPECT_EQ(groups | each(argmax(-1)) | to<std::vector>(), (std::vector<index_t>{0, 3}));
}

TEST(SegmentsOnHost, GivesEachResultItsGroupsNumberAsOrigin) {
  const std::vector<int> items{1, 1, 5, 1};
  const std::vector<std::uint8_t> edges{0, 2, 2, 4};
  EXPECT_EQ(segments(items, edges) | each(sum()) | argmax(), 2);
}

TEST(SegmentsOnHost, MayBeStoredOverTheirItems) {
  std::vector<int> items{1, 2, 3, 4};
  const std::vector<int> edges{0, 0, 2, 4};
  segments(items, edges) | each(sum<int>()) | into(items);
  EXPECT_EQ(items, (std::vector<int>{0, 3, 7, 4}));
}

}  // namespace
