#include <sluice/interop/range_v3.hpp>

#include <range/v3/numeric/accumulate.hpp>
#include <range/v3/range/conversion.hpp>
#include <range/v3/view/iota.hpp>
#include <range/v3/view/reverse.hpp>
#include <range/v3/view/stride.hpp>
#include <range/v3/view/transform.hpp>
#include <range/v3/view/zip.hpp>
#include <ranges>
#include <utility>
#include <vector>

#include "support/device.hpp"

namespace {

using namespace sluice;
namespace rv = ranges::views;

TEST(RangeV3, ViewsAreSources) {
  // [begin source]
  const std::vector<int> squares =
      rv::iota(0, 10) | rv::stride(2) | rv::transform([](int v) { return v * v; }) | where(_1 > 10);
  // [end source]
  EXPECT_EQ(squares, (std::vector{16, 36, 64}));

  const std::vector<int> none;
  EXPECT_EQ(none | rv::reverse | count(), 0);
}

TEST(RangeV3, AZipGivesItsPairsAsValues) {
  const std::vector<int> prices{5, 20, 7, 30};
  const std::vector<int> limits{9, 10, 9, 10};
  const auto over = [](const std::pair<int, int>& p) { return p.first > p.second; };
  const std::vector<int> found = rv::zip(prices, limits) | where(over) | indices();
  EXPECT_EQ(found, (std::vector{1, 3}));
}

TEST(RangeV3, ATemporaryViewIsADestination) {
  std::vector<int> out(5);
  iota(1, 4) | into(out | rv::stride(2));
  EXPECT_EQ(out, (std::vector{1, 0, 2, 0, 3}));
}

TEST(RangeV3, ResultsAreInputsOfBothLibraries) {
  const std::vector<int> values{4, -1, 6, -2};
  const std::vector<int> kept = values | where(_1 > 0);
  EXPECT_EQ(kept | rv::reverse | ranges::to<std::vector>(), (std::vector{6, 4}));
  EXPECT_EQ(ranges::accumulate(values | where(_1 < 0) | to<std::vector>(), 0), -3);
  EXPECT_EQ((values | where(_1 > 0) | to<std::vector>() | std::views::reverse).front(), 6);
}

using RangeV3OnDevice = test::on_device;

TEST_F(RangeV3OnDevice, ViewsCrossToTheDeviceAndBack) {
  const buffer<int> evens = rv::iota(0, 7) | rv::stride(2) | to<buffer>();
  const std::vector<int> back = evens | to<std::vector>();
  EXPECT_EQ(back | rv::reverse | ranges::to<std::vector>(), (std::vector{6, 4, 2, 0}));
}

}  // namespace
