#include <cstdint>
#include <limits>

#include "support/expect.hpp"

namespace {

using namespace sluice;
using Iota = test::on_device;

TEST_F(Iota, CountsFromFirstUpToLast) {
  test::expect_stored(iota(4), std::vector<int>{0, 1, 2, 3});
  test::expect_stored(iota(-2, 1), std::vector<int>{-2, -1, 0});
  test::expect_stored(iota(5, 5), std::vector<int>{});
}

TEST(IotaOnHost, HasOriginsFromZero) {
  EXPECT_EQ(iota(10, 14) | on(host) | where(_1 > 11) | indices() | to<std::vector>(),
            (std::vector<index_t>{2, 3}));
}

TEST(IotaOnHost, SpansAllOfANarrowType) {
  const auto items = iota(std::int8_t{-128}, std::int8_t{127}) | on(host) | to<std::vector>();
  static_assert(std::is_same_v<decltype(items)::value_type, std::int8_t>);
  ASSERT_EQ(items.size(), 255U);
  EXPECT_EQ(items.front(), -128);
  EXPECT_EQ(items.back(), 126);
}

TEST(IotaOnHost, RefusesABadRange) {
  using limits = std::numeric_limits<index_t>;
  test::expect_error<size_error>([] { return iota(-1); }, "from 0 to -1");
  test::expect_error<size_error>([] { return iota(-1, 2U); }, "unsigned");
  test::expect_error<size_error>([] { return iota(limits::min(), limits::max()); }, "2^63");
}

}  // namespace
