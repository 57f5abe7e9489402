// Sorts, slices and labels inside each(...).
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <sluice/sluice.hpp>
#include <vector>

#include "batches/members.hpp"
#include "support/device.hpp"
#include "support/expect.hpp"
#include "support/fixtures.hpp"
#include "support/graph.hpp"

namespace {

using namespace sluice;
using cuda::std::tuple;
using test::members;
using Chains = test::on_device;

/// Calls `check(source, groups)` for segments of every shape, with items before and after them.
template <class Check>
void for_each_segmentation(const Check& check) {
  test::for_each_grouping([&](std::vector<int> offsets) {
    for (int& offset : offsets) offset += 3;
    const auto values = test::random_items<int>(offsets.back() + 5, 0, 99);
    const auto items = test::buffer_of(values);
    const auto edges = test::buffer_of(offsets);
    check(segments(items, edges), test::segments_of(values, offsets));
  });
}

/// The same for the rows and for the columns of a matrix.
template <class Check>
void for_each_matrix(const Check& check) {
  for (const auto& [height, width] :
       {std::pair(0, 4), {3, 0}, {1, 1}, {700, 3}, {33, 32}, {5, 257}, {2, 9001}}) {
    SCOPED_TRACE(testing::Message() << height << " by " << width);
    const auto values = test::random_items<int>(index_t{height} * width, 0, 99);
    const auto items = test::device_ints(values);
    std::vector<members> by_row;
    std::vector<members> by_column;
    by_row.reserve(height);
    by_column.reserve(width);
    for (int row = 0; row < height; ++row)
      by_row.push_back(test::members_at(values, row * width, width));
    for (int col = 0; col < width; ++col)
      by_column.push_back(test::members_at(values, col, height, width));
    check(rows(matrix(items, height, width)), by_row);
    check(columns(matrix(items, height, width)), by_column);
  }
}

TEST_F(Chains, SortsSegmentsStably) {
  for_each_segmentation([](const auto& source, const auto& groups) {
    test::expect_items(
        source | each(sort()) | with_indices(),
        test::flattened(groups, [](const members& group) { return test::sorted(group); }));
  });
}

TEST_F(Chains, FiltersRanksAndDropsInSegments) {
  for_each_segmentation([](const auto& source, const auto& groups) {
    test::expect_stored(source | each(where(_1 >= 30) | top_k(9) | drop(2)) | with_indices(),
                        test::flattened(groups, [](const members& group) {
                          return test::sliced(test::sorted(test::from(group, 30), std::greater<>{}),
                                              2, 7);
                        }));
  });
}

TEST_F(Chains, NumbersGroupsAndTheirSurvivors) {
  for_each_segmentation([](const auto& source, const auto& groups) {
    std::vector<tuple<index_t, tuple<index_t, int>>> expected;
    for (index_t number = 0; number < std::ssize(groups); ++number) {
      index_t place = 0;
      for (const auto& member : test::from(groups[number], 50))
        expected.emplace_back(number, tuple(place++, test::value_of(member)));
    }
    test::expect_stored(source | each(where(_1 >= 50) | enumerate() | with_group()), expected);
  });
}

TEST_F(Chains, TakesQuantilesOfSegments) {
  for_each_segmentation([](const auto& source, const auto& groups) {
    test::expect_stored(
        source | each(quantile(0.5, -1)), test::results_of(groups, [](const members& group) {
          return group.empty() ? -1 : test::value_of(test::sorted(group)[(group.size() - 1) / 2]);
        }));
  });
}

TEST_F(Chains, TheHostKnowsTheLengthForRowsAndColumns) {
  for_each_matrix([](const auto& source, const auto& groups) {
    const auto expected = test::flattened(
        groups, [](const members& group) { return test::sliced(test::sorted(group), 1, 7); });
    thrust::device_vector<test::tagged<int>> out(expected.size());
    test::for_each_route([&](const test::route& way) {
      test::poison(out.data().get(), std::ssize(out));
      test::run(way, source | each(bottom_k(8) | drop(1)) | with_indices(), into(out));
      EXPECT_TRUE(test::same_items(test::items_of(out), expected));
    });
  });
}

TEST_F(Chains, LooksUpAnEntryForEachRowOrColumn) {
  for_each_matrix([](const auto& source, const auto& groups) {
    const auto limits = test::random_items<int>(std::ssize(groups), 0, 99, 5);
    std::vector<index_t> expected;
    expected.reserve(groups.size());
    for (std::size_t g = 0; g < groups.size(); ++g)
      expected.push_back(std::ssize(test::from(groups[g], limits[g])));
    const auto table = test::device_ints(limits);
    test::expect_stored(source | each(with_group(table) | where(_2 >= _1) | count()), expected);
  });
}

TEST_F(Chains, ReplaysWithOtherDataAndOffsets) {
  auto items = test::buffer_of(std::vector{4, 1, 3, 9, 8, 7});
  auto edges = test::buffer_of(std::vector{0, 3, 6});
  buffer<int> out(6);
  context ctx;
  const auto best = segments(items, edges) | on(ctx) | each(top_k(2) | inclusive_scan(_1 + _2));
  ctx.reserve(best, into(out));
  const test::graph replayed(ctx.stream(), [&] { best | into(out); });
  replayed.replay();
  EXPECT_EQ(test::download(out.data(), out.size(ctx)), (std::vector{4, 7, 9, 17}));
  test::upload(items.data(), {1, 2, 3, 4, 5, 6});
  test::upload(edges.data(), {0, 1, 6});
  replayed.replay();
  EXPECT_EQ(test::download(out.data(), out.size(ctx)), (std::vector{1, 6, 11}));
}

TEST_F(Chains, BadOffsetsAreAFault) {
  const auto items = test::buffer_of(test::random_items<int>(1000, 0, 99), 0);
  buffer<int> out(1000);
  const std::vector<std::vector<int>> cases{
      {0, 5000, 7}, {0, 1000, 0, 1000, 0, 1000}, {-5, 3}, {900, 10}};
  for (const auto& offsets : cases) {
    const auto edges = test::buffer_of(offsets);
    test::for_each_route([&](const test::route& way) {
      test::expect_error<size_error>(
          [&] { test::run(way, segments(items, edges) | each(top_k(600)), into(out)); },
          "segments: the offset");
    });
  }
}

TEST_F(Chains, BadOffsetsOfLongSegmentsAreAFault) {
  const auto items = test::buffer_of(test::random_items<int>(9000, 0, 99), 0);
  const auto edges = test::buffer_of(std::vector{0, 9000, 1, 8999, 2, 9000, 40, 80, 0, 9000});
  buffer<int> out(9000);
  test::for_each_route([&](const test::route& way) {
    test::expect_error<size_error>(
        [&] { test::run(way, segments(items, edges) | each(top_k(600)), into(out)); },
        "segments: the offsets decrease");
  });
}

class ChainsOnHost : public testing::Test {
 protected:
  template <class Body>
  [[nodiscard]] auto results(const Body& body) const {
    return segments(items_, edges_) | each(body) | to<std::vector>();
  }

 private:
  std::vector<int> items_{99, 3, 0, 5, 2, 2, 99};
  std::vector<int> edges_{1, 4, 4, 6};
};

TEST_F(ChainsOnHost, NeedNotEndInAReduction) {
  EXPECT_EQ(results(where(_1 > 0) | transform(_1 * 2)), (std::vector{6, 10, 4, 4}));
  EXPECT_EQ(results(take(1)), (std::vector{3, 2}));
  EXPECT_EQ(results(take(0)), std::vector<int>{});
  EXPECT_EQ(results(drop(std::numeric_limits<index_t>::max())), std::vector<int>{});
  EXPECT_EQ(results(top_k(std::numeric_limits<index_t>::max())), (std::vector{5, 3, 0, 2, 2}));
}

TEST_F(ChainsOnHost, TakeStagesInAnyOrder) {
  const auto later = [](int a, int b) { return a > b; };
  EXPECT_EQ(results(inclusive_scan() | sort(later) | take(2) | sum()),
            (std::vector<index_t>{11, 0, 6}));
  EXPECT_EQ(results(sort_by(_1 % 2) | indices()), (std::vector<index_t>{2, 1, 3, 4, 5}));
  EXPECT_EQ(results(drop(1) | enumerate() | transform(_1) | exclusive_scan(10)),
            (std::vector{10, 10, 10}));
  EXPECT_EQ(results(bottom_k(1, -_1) | argmin(-1)), (std::vector<index_t>{3, -1, 4}));
  EXPECT_EQ(results(nth_smallest(2, -1)), (std::vector{5, -1, -1}));
}

TEST_F(ChainsOnHost, PutNanLastAndKeepCoordinates) {
  const std::vector<float> logits{test::nan, 1, 3, 3, test::nan, test::nan, -0.0F, 0.0F};
  EXPECT_EQ(rows(matrix(logits, 2, 4)) | each(top_k(3)) | coordinates() | to<std::vector>(),
            (std::vector<tuple<index_t, index_t>>{{0, 2}, {0, 3}, {0, 1}, {1, 2}, {1, 3}, {1, 0}}));
}

TEST_F(ChainsOnHost, AShortTableIsAnIndexError) {
  const std::vector<int> table{1, 2};
  test::expect_error<index_error>([&] { (void)results(with_group(table)); },
                                  "with_group: the group 2 is outside a table of 2");
}

}  // namespace
