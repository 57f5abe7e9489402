#include <cstdint>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using WithIndices = test::on_device;

TEST_F(WithIndices, PutsTheOriginBeforeTheItem) {
  test::for_each_sample(
      [](const auto& items, const auto& in) { test::expect_stored(items | with_indices(), in); },
      [](const auto& items, const auto& in) {
        EXPECT_TRUE(test::same_items(items | with_indices() | to<std::vector>(), in));
      });
}

TEST(WithIndicesOnHost, RefusesATypeThatMayBeTooSmall) {
  using narrow = std::vector<cuda::std::tuple<std::int8_t, int>>;
  test::expect_error<size_error>(
      [] { (void)(iota(129) | on(host) | with_indices() | to<narrow>()); }, "128");
}

}  // namespace
