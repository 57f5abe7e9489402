#include <cstdint>

#include "support/expect.hpp"

namespace {

using namespace sluice;
using Indices = test::on_device;

TEST_F(Indices, AreOriginsWhateverCameBetween) {
  const auto items = test::buffer_of<int>({4, 1, 5, 2, 9});
  test::expect_items(items | where(_1 > 1) | transform(_1 % 2) | nonzero() | indices(),
                     std::vector<index_t>{2, 4});
}

TEST_F(Indices, CountFromZeroWithoutAFilter) {
  test::expect_items(iota(5, 8) | indices(), std::vector<index_t>{0, 1, 2});
  test::expect_items(iota(5, 5) | indices(), std::vector<index_t>{});
}

TEST(IndicesOnHost, CanBeFilteredInTurn) {
  const std::vector<int> items{9, 0, 9, 9};
  const auto late_matches = nonzero() | indices() | where(_1 > 0) | indices();
  EXPECT_EQ(items | late_matches | to<std::vector>(), (std::vector<index_t>{2, 3}));
}

TEST(IndicesOnHost, RefuseATypeThatMayBeTooSmall) {
  const auto first = on(host) | where(_1 == 0);
  const auto bytes = to<std::vector<std::uint8_t>>();
  EXPECT_EQ((iota(256) | first | indices<std::uint8_t>() | bytes).size(), 1U);
  test::expect_error<size_error>(
      [&] { (void)(iota(257) | first | indices<std::uint8_t>() | bytes); },
      "indices: an origin or length can reach 256");
  test::expect_error<size_error>([&] { (void)(iota(257) | first | indices() | bytes); },
                                 "to: an origin or length can reach 256");
}

TEST(IndicesOnHost, MayNarrowAfterATransform) {
  EXPECT_EQ(iota(300) | on(host) | where(_1 == 257) | indices() | transform(_1) |
                to<std::vector<std::uint8_t>>(),
            std::vector<std::uint8_t>{1});
}

}  // namespace
