#include <range/v3/range/conversion.hpp>
#include <range/v3/view/filter.hpp>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using Where = test::on_device;

TEST_F(Where, KeepsMatchesInOrderAtEveryTileEdge) {
  for (const index_t n : test::edge_lengths(1 << 17)) {
    const auto values = test::random_items<int>(n, 0, 99);
    const thrust::device_vector<int> items(values);
    for (const int limit : {-1, 49, 97, 99}) {
      SCOPED_TRACE(testing::Message() << n << " items over " << limit);
      const auto over = [&](int value) { return value > limit; };
      test::expect_items(items | where(_1 > limit),
                         values | ranges::views::filter(over) | ranges::to_vector);
    }
  }
}

TEST_F(Where, FollowsALengthOnTheDevice) {
  const auto items = test::buffer_of<int>({4, 1, 5, 2});
  test::expect_items(items | where(_1 > 3), std::vector<int>{4, 5});
}

TEST(WhereOnHost, KeepsItemsThatOwnMemory) {
  const std::vector<std::string> words{"a", "", "ccc"};
  const std::vector<std::string> kept = words | where([](const auto& w) { return !w.empty(); });
  EXPECT_EQ(kept, (std::vector<std::string>{"a", "ccc"}));
}

}  // namespace
