#include <cstdint>

#include "support/fixtures.hpp"
#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Enumerate = test::on_device;

TEST_F(Enumerate, CountsTheItemsThatReachIt) {
  test::expect_mapped(enumerate(), [next = index_t{0}](index_t, int value) mutable {
    return test::tagged<int>(next++, value);
  });
}

TEST_F(Enumerate, CountsFromZeroWhenItAppends) {
  const auto items = test::buffer_of<int>({7, 0, 8, 0, 9});
  buffer<int> out(6);
  for (const int limit : {0, 7}) {
    items | where(_1 > limit) | enumerate() | transform((10 * _1) + _2) | append_to(out);
  }
  EXPECT_EQ(test::items_of(out), (std::vector<int>{7, 18, 29, 8, 19}));
}

TEST(EnumerateOnHost, RefusesATypeThatMayBeTooSmall) {
  const auto narrow =
      on(host) | enumerate() | to<std::vector<cuda::std::tuple<std::int8_t, int>>>();
  EXPECT_EQ((iota(128) | narrow).size(), 128U);
  test::expect_error<size_error>([&] { (void)(iota(129) | narrow); }, "128");
}

}  // namespace
