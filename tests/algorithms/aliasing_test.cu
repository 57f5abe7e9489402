#include <algorithm>
#include <numeric>

#include "support/data.hpp"
#include "support/fixtures.hpp"

namespace {

using namespace sluice;
using Aliasing = test::on_device;

TEST_F(Aliasing, ABufferMayBeItsOwnDestination) {
  const auto values = test::random_items<int>(test::light() ? 5000 : 70'000, 0, 2);
  std::vector<int> expected = values;
  std::erase(expected, 0);
  test::for_each_route([&](const test::route& way) {
    auto items = test::buffer_of(values);
    test::run(way, items | nonzero(), into(items));
    EXPECT_TRUE(test::same_items(test::items_of(items), expected));
  });
}

TEST_F(Aliasing, ALengthMayBeReadAndWrittenAtOnce) {
  scalar<index_t> length;
  test::for_each_route([&](const test::route& way) {
    auto items = test::device_ints({0, 5, 0, 6, 7, 8});
    length.set(5);
    test::run(way, counted(items, length) | nonzero(), into(items, length));
    EXPECT_EQ(test::download(items.data().get(), length.get()), (std::vector<int>{5, 6, 7}));

    items[0] = 0;
    test::run(way, counted(items, length) | nonzero(), count().into(length));
    EXPECT_EQ(length.get(), 2);
  });
}

TEST_F(Aliasing, ATransformInPlaceNeedsNoCopy) {
  test::ledger blocks;
  context ctx(test::tracking_allocator{&blocks});
  thrust::device_vector<int> items(5000, 3);
  items | on(ctx) | transform(_1 * 2) | into(items);
  EXPECT_EQ(test::items_of(items), std::vector<int>(5000, 6));
  for (const auto& [address, block] : blocks.live) EXPECT_LT(block.capacity(), 5000);
}

TEST_F(Aliasing, AnUnorderedFilterInPlaceLosesNothing) {
  const int n = test::light() ? 20'000 : 3'000'000;
  std::vector<int> values(n);
  std::iota(values.begin(), values.end(), 0);
  std::vector<int> expected = values;
  std::erase_if(expected, [](int value) { return value % 10 == 0; });
  test::for_each_route([&](const test::route& way) {
    auto items = test::buffer_of(values);
    test::run(way, items | where(_1 % 10 != 0) | unordered(), into(items));
    auto kept = test::items_of(items);
    std::ranges::sort(kept);
    EXPECT_TRUE(test::same_items(kept, expected));
  });
}

TEST_F(Aliasing, AnyOtherOverlapIsRefusedBeforeALaunch) {
  const std::vector<int> values{1, 2, 3, 4, 5, 6};
  auto items = test::device_ints(values);
  const auto part = [&](int first, int n) { return device_span(items.data() + first, n); };
  scalar<int> length;
  const auto expect_refused = [&](device_span<int> from, device_span<int> dest) {
    test::expect_error<size_error>([&] { from | nonzero() | into(dest, length); }, "overlaps");
  };
  expect_refused(part(0, 3), part(2, 3));
  expect_refused(part(2, 3), part(0, 3));
  expect_refused(part(0, 3), part(0, 6));
  expect_refused(part(0, 6), part(1, 2));
  test::expect_error<size_error>([&] { iota(2) | into(items, items.data() + 5); },
                                 "two destinations");
  EXPECT_EQ(test::items_of(items), values);

  part(0, 3) | nonzero() | into(part(3, 3), length);
  EXPECT_EQ(test::items_of(items), (std::vector<int>{1, 2, 3, 1, 2, 3}));
}

TEST(AliasingOnHost, TheSameBytesAsOtherItemsAreRefused) {
  std::vector<int> items(4);
  const host_span bytes(reinterpret_cast<char*>(items.data()), 16);
  test::expect_error<size_error>([&] { items | into(bytes); }, "overlaps");
}

TEST(AliasingOnHost, ItemsThatOwnMemoryMayBeFilteredInPlace) {
  std::vector<std::string> words{"", "a long word, which is on the heap", "", "b"};
  int length = 0;
  words | nonzero() | into(words, &length);
  words.resize(length);
  EXPECT_EQ(words, (std::vector<std::string>{"a long word, which is on the heap", "b"}));
}

}  // namespace
