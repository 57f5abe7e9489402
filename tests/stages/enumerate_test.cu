#include <cstdint>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Enumerate = test::on_device;

TEST_F(Enumerate, CountsTheItemsThatReachIt) {
  test::expect_mapped(enumerate(), [next = index_t{0}](index_t, int value) mutable {
    return test::tagged<int>(next++, value);
  });
}

TEST(EnumerateOnHost, RefusesATypeThatMayBeTooSmall) {
  const auto narrow =
      on(host) | enumerate() | to<std::vector<cuda::std::tuple<std::int8_t, int>>>();
  EXPECT_EQ((iota(128) | narrow).size(), 128U);
  test::expect_error<size_error>([&] { (void)(iota(129) | narrow); }, "128");
}

}  // namespace
