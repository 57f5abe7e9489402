#include <cstdint>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Cast = test::on_device;

TEST_F(Cast, ConvertsEachItem) {
  test::expect_mapped(cast<bool>(), [](index_t, int value) { return value != 0; });
}

TEST(CastOnHost, ConvertsTuplesByElement) {
  using pair = cuda::std::tuple<float, int>;
  const std::vector<double> items{2.75, -1.5};
  EXPECT_EQ(items | with_indices() | cast<pair>() | to<std::vector>(),
            (std::vector<pair>{{0.F, 2}, {1.F, -1}}));
}

TEST(CastOnHost, EndsTheNarrowingCheck) {
  const auto origins = iota(300) | on(host) | indices();
  const auto bytes = to<std::vector<std::uint8_t>>();
  EXPECT_THROW((void)(origins | bytes), size_error);
  EXPECT_EQ((origins | cast<std::uint8_t>() | bytes).back(), 299 - 256);
  EXPECT_EQ((origins | cast<index_t>() | bytes).back(), 299 - 256);
}

}  // namespace
