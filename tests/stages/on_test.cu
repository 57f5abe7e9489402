#include "support/expect.hpp"

namespace {

using namespace sluice;
using On = test::on_device;

TEST_F(On, MayStandAnywhereInThePipeline) {
  const thrust::device_vector<int> items(std::vector<int>{4, 1, 5});
  buffer<int> one(1);
  context ctx;
  // The fault goes to the context, which shows where the pipeline ran.
  items | on(ctx) | where(_1 > 3) | into(one);
  sluice::sync(ctx.stream());
  EXPECT_THROW(ctx.sync(), capacity_error);
  items | where(_1 > 3) | on(ctx) | into(one);
  sluice::sync(ctx.stream());
  EXPECT_THROW(ctx.sync(), capacity_error);
}

TEST_F(On, TheNullStreamIsTheDefaultOne) {
  const thrust::device_vector<int> items(std::vector<int>{4, 1, 5});
  EXPECT_EQ(items | on(stream_t{}) | where(_1 > 3) | to<std::vector>(), (std::vector<int>{4, 5}));
}

TEST_F(On, FollowsAContextThatMoves) {
  const thrust::device_vector<int> items(std::vector<int>{4, 1, 5});
  std::vector<context> contexts(1);
  const auto kept = items | on(contexts[0]) | where(_1 > 3);
  context moved = std::move(contexts[0]);
  buffer<int> one(1);
  kept | into(one);
  EXPECT_THROW(moved.sync(), capacity_error);
  test::expect_error<sluice_error>([&] { (void)on(contexts[0]); }, "moved from");
}

TEST(OnHost, RunsAGeneratorOnTheCpu) {
  EXPECT_THAT(iota(4) | on(host) | explain(), testing::HasSubstr("side: host"));
  std::vector<int> out(4);
  iota(4) | on(host) | into(out);
  EXPECT_EQ(out, (std::vector<int>{0, 1, 2, 3}));
}

}  // namespace
