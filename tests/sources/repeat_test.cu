#include <string>

#include "support/expect.hpp"

namespace {

using namespace sluice;
using Repeat = test::on_device;

TEST_F(Repeat, GivesCopies) {
  for (const index_t n : {0, 1, 4097}) test::expect_stored(repeat(2.5F, n), std::vector(n, 2.5F));
}

TEST(RepeatOnHost, TakesItsPartnersSide) {
  const std::vector<std::string> words{"a", "b"};
  const std::vector<std::string> joined =
      zip(words, repeat(std::string("!"), 2)) |
      transform([](const std::string& a, const std::string& b) { return a + b; });
  EXPECT_EQ(joined, (std::vector<std::string>{"a!", "b!"}));
}

TEST(RepeatOnHost, KeepsOriginsThroughAFilter) {
  EXPECT_EQ(repeat(1, 3) | on(host) | nonzero() | indices() | to<std::vector>(),
            (std::vector<index_t>{0, 1, 2}));
}

TEST(RepeatOnHost, RefusesANegativeSize) {
  test::expect_error<size_error>([] { return repeat(1, -3); }, "repeat: the size -3");
}

}  // namespace
