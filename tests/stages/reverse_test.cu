#include <algorithm>
#include <range/v3/view/reverse.hpp>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Reverse = test::on_device;

TEST_F(Reverse, GoesFromLastToFirst) {
  test::expect_stage(reverse(), [](const auto& in) { return in | ranges::views::reverse; });
}

TEST_F(Reverse, WorksInPlace) {
  auto values = test::random_items<int>(30'001, 0, 999);
  thrust::device_vector<int> items(values);
  items | reverse() | into(items);
  std::ranges::reverse(values);
  EXPECT_TRUE(test::same_items(test::download(items.data().get(), std::ssize(values)), values));
}

}  // namespace
