#include <gtest/gtest.h>

#include <array>
#include <sluice/sluice.hpp>
#include <vector>

#include "batches/members.hpp"
#include "support/device.hpp"
#include "support/expect.hpp"
#include "support/fixtures.hpp"

namespace {

using namespace sluice;
using IntoSegments = test::on_device;

TEST_F(IntoSegments, StoresTheSurvivorsStablyByGroup) {
  for (const auto& [n, groups] :
       {std::pair(0, 3), {1, 1}, {500, 7000}, {30'000, 5}, {30'000, 300}}) {
    const auto group_of = test::random_items<int>(n, 0, groups - 1);
    std::vector<std::vector<int>> lists(groups);
    for (int i = 0; i < n; ++i) {
      if (i % 3 != 0) lists[group_of[i]].push_back(i);
    }
    std::vector<int> values;
    std::vector<int> offsets{0};
    for (const auto& list : lists) {
      values.insert(values.end(), list.begin(), list.end());
      offsets.push_back(static_cast<int>(values.size()));
    }
    const auto labels = test::device_ints(group_of);
    buffer<int> dest(n);
    thrust::device_vector<int> starts(groups + 1);
    test::for_each_route([&](const test::route& way) {
      test::poison(starts.data().get(), groups + 1);
      test::run(way, zip(labels, iota(n)) | where(_2 % 3 != 0), into_segments(dest, starts));
      EXPECT_TRUE(test::same_items(test::items_of(dest), values));
      EXPECT_TRUE(test::same_items(test::items_of(starts), offsets));
    });
  }
}

TEST(IntoSegmentsOnHost, WorksInPlaceOnLargeValues) {
  using record = std::array<int, 9>;
  const std::vector<std::uint8_t> groups{1, 0, 1};
  std::vector<record> values{{7}, {8}, {9}};
  std::vector<index_t> starts(4);
  zip(groups, values) | into_segments(values, starts);
  EXPECT_EQ(values, (std::vector<record>{{8}, {7}, {9}}));
  EXPECT_EQ(starts, (std::vector<index_t>{0, 1, 3, 3}));
}

TEST(IntoSegmentsOnHost, SkipsAndReportsAGroupOutsideTheOffsets) {
  for (const index_t stray : {index_t{-1}, index_t{2}, index_t{1} << 32}) {
    const std::vector<index_t> groups{1, stray, 0};
    std::vector<int> values(2);
    std::vector<int> starts(3);
    test::expect_error<index_error>([&] { zip(groups, iota(3)) | into_segments(values, starts); },
                                    "is not one of the 2");
    EXPECT_EQ(values, (std::vector{2, 0}));
    EXPECT_EQ(starts, (std::vector{0, 1, 2}));
  }
}

TEST(IntoSegmentsOnHost, RefusesTooLittleRoom) {
  const std::vector<int> groups(200);
  std::vector<int> values(200);
  std::vector<int> few(2);
  std::vector<int> starts(2);
  std::vector<int> none;
  std::vector<std::int8_t> narrow(2);
  const auto pairs = zip(groups, groups);
  test::expect_error<capacity_error>([&] { pairs | into_segments(few, starts); },
                                     "200 items do not fit");
  test::expect_error<size_error>([&] { pairs | into_segments(values, none); },
                                 "no room for offsets");
  test::expect_error<size_error>([&] { pairs | into_segments(values, narrow); }, "can reach 200");
}

}  // namespace
