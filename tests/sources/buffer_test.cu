#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using BufferSource = test::on_device;

TEST_F(BufferSource, GivesItsLengthAndNotItsCapacity) {
  for (const index_t n : test::edge_lengths(1 << 12)) {
    const auto values = test::random_items<int>(n, 0, 99);
    const auto items = test::buffer_of(values);
    test::expect_stored(items, values);
  }
}

TEST_F(BufferSource, IsEmptyWhenNewClearedOrWithoutRoom) {
  const buffer<int> fresh(5);
  test::expect_stored(fresh, std::vector<int>{});
  const buffer<int> roomless;
  test::expect_stored(roomless, std::vector<int>{});
  auto cleared = test::buffer_of<int>({1, 2});
  cleared.clear();
  test::expect_stored(cleared, std::vector<int>{});
}

TEST_F(BufferSource, FollowsASwapMadeAfterThePipeline) {
  auto front = test::buffer_of<int>({1, -2});
  auto back = test::buffer_of<int>({3, -4, 5});
  const auto positive = front | where(_1 > 0);
  front.swap(back);
  test::expect_stored(positive, std::vector<int>{3, 5});
}

TEST_F(BufferSource, IsOwnedIfItIsATemporary) {
  const auto positive = test::buffer_of<int>({1, -2, 3}) | where(_1 > 0);
  test::expect_returned(positive, std::vector<int>{1, 3});
}

}  // namespace
