// The samples of README.md and docs/tutorial.md. The assertions match the results in the comments.
#include <gmock/gmock.h>

#include <sluice/sluice.hpp>
#include <string>
#include <vector>

#include "support/device.hpp"

namespace {

using namespace sluice;
using testing::ElementsAre;
using Tutorial = test::on_device;

std::vector<int> headline_loop(const std::vector<float>& values) {
  // [begin loop]
  std::vector<int> hits;
  for (int i = 0; i < std::ssize(values); ++i) {
    if (values[i] > 0.5F) hits.push_back(i);
  }
  // [end loop]
  return hits;
}

std::vector<int> headline_pipeline(const thrust::device_vector<float>& values) {
  // [begin headline]
  thrust::device_vector<int> hits = values | where(_1 > 0.5F) | indices();
  // [end headline]
  return {hits.begin(), hits.end()};
}

TEST_F(Tutorial, ThePipelineIsTheLoop) {
  const std::vector<float> values{0.1F, 0.9F, 0.5F, 0.7F};
  EXPECT_THAT(headline_loop(values), ElementsAre(1, 3));
  EXPECT_THAT(headline_pipeline(thrust::device_vector<float>(values)), ElementsAre(1, 3));
}

thrust::device_vector<float> readings() { return {0.25F, 2.0F, 0.5F, 4.0F, 1.0F, 0.0F}; }

TEST_F(Tutorial, FirstPipeline) {
  // [begin first]
  const thrust::device_vector<float> heat{0.25F, 2.0F, 0.5F, 4.0F, 1.0F, 0.0F};

  const auto hot = heat | where(_1 > 0.5F);        // nothing has run yet
  const index_t how_many = hot | count();          // 3
  const std::vector<int> cells = hot | indices();  // 1, 3, 4
  // [end first]
  EXPECT_EQ(heat | to<std::vector>(), readings() | to<std::vector>());
  EXPECT_EQ(how_many, 3);
  EXPECT_THAT(cells, ElementsAre(1, 3, 4));
}

// [begin lambda]
float excess(const thrust::device_vector<float>& heat, float limit) {
  const auto over_limit = [=] SLUICE_FN(float h) { return h - limit; };
  return heat | where(_1 > limit) | transform(over_limit) | sum();
}
// [end lambda]

TEST_F(Tutorial, Lambdas) { EXPECT_EQ(excess(readings(), 0.5F), 5.5F); }

TEST(TutorialOnHost, TheSameStages) {
  // [begin host]
  const std::vector<float> heat{0.25F, 2.0F, 0.5F, 4.0F, 1.0F, 0.0F};

  const auto hot_cells = where(_1 > 0.5F) | indices();  // stages compose without a source
  const std::vector<int> cells = heat | hot_cells;      // 1, 3, 4
  // [end host]
  EXPECT_THAT(cells, ElementsAre(1, 3, 4));

  // [begin origins]
  const std::vector<int> coldest_first = heat | sort() | indices();  // 5, 0, 2, 4, 1, 3
  const std::vector<int> hottest_two = heat | top_k(2) | indices();  // 3, 1
  const std::vector<int> rises = heat | pairwise() | where(_1 < _2) | indices();  // 0, 2
  // [end origins]
  EXPECT_THAT(coldest_first, ElementsAre(5, 0, 2, 4, 1, 3));
  EXPECT_THAT(hottest_two, ElementsAre(3, 1));
  EXPECT_THAT(rises, ElementsAre(0, 2));

  // [begin shapes]
  const std::vector<float> area{4, 1, 2, 1, 1, 9};
  const float energy = zip(heat, area) | transform(_1 * _2) | sum();  // 9

  const auto plate = matrix(heat, 2, 3);
  const std::vector<float> row_peaks = rows(plate) | each(max(0.0F));             // 2, 4
  const auto places = plate | where(_1 > 1) | coordinates() | to<std::vector>();  // (0, 1), (1, 0)
  // [end shapes]
  using place = cuda::std::tuple<index_t, index_t>;
  EXPECT_EQ(energy, 9);
  EXPECT_THAT(row_peaks, ElementsAre(2, 4));
  EXPECT_EQ(places, (std::vector<place>{{0, 1}, {1, 0}}));
}

TEST_F(Tutorial, NoWaiting) {
  const auto heat = readings();
  // [begin no_wait]
  context ctx;
  buffer<int> cells(100);
  scalar<float> total;

  heat | on(ctx) | where(_1 > 0.5F) | indices<int>() | into(cells);
  cells | on(ctx) | gather(heat) | sum().into(total);

  const float result = total.get();  // 7; the only synchronization
  // [end no_wait]
  EXPECT_EQ(result, 7);
}

TEST_F(Tutorial, RunWhile) {
  auto heat = readings();
  context ctx;
  // [begin whole_loop]
  scalar<float> hottest;
  auto cool = ctx.record([&] {
    heat | on(ctx) | transform(_1 * 0.5F) | into(heat);
    heat | on(ctx) | max(0.0F).into(hottest);
  });
  cool.run_while(hottest > 0.3F);  // four rounds; returns at once

  const float result = hottest.get();  // 0.25
  // [end whole_loop]
  EXPECT_EQ(result, 0.25F);
}

TEST_F(Tutorial, Errors) {
  const auto heat = readings();
  context ctx;
  std::string message;
  // [begin errors]
  buffer<int> cells(2);
  try {
    heat | on(ctx) | where(_1 > 0.5F) | indices<int>() | into(cells);
    ctx.sync();
  } catch (const capacity_error& error) {
    message = error.what();  // into: 3 items do not fit in a capacity of 2
  }
  // [end errors]
  EXPECT_EQ(message, "into: 3 items do not fit in a capacity of 2");
}

}  // namespace
