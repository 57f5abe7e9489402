#include <string>

#include "support/fixtures.hpp"

namespace {

using namespace sluice;
using Adaptor = test::on_device;

struct differences {
  template <class In>
  auto operator()(const In& in) const {
    return in | pairwise() | transform(_2 - _1);
  }
};

TEST_F(Adaptor, ComposesWithAndWithoutASource) {
  const auto items = test::device_ints({1, 4, 9, 16, 25});
  const auto second = adaptor(differences{}) | adaptor(differences{});
  test::expect_items(items | adaptor(differences{}), std::vector{3, 5, 7, 9});
  test::expect_items(items | second, std::vector{2, 2, 2});
  test::expect_value(items, where(_1 > 1) | second | sum(), index_t{4});
  test::expect_items(items | (drop(2) | adaptor(differences{}) | indices<int>()),
                     std::vector{2, 3});
}

TEST_F(Adaptor, MayUseItsInputTwiceOrEndThePipeline) {
  const auto items = test::device_ints({1, 2, 3});
  const auto mirrored = adaptor([](const auto& in) { return concat(in, in | reverse()); });
  test::expect_items(items | mirrored | take(5), std::vector{1, 2, 3, 3, 2});
  EXPECT_EQ(items | adaptor([](const auto& in) { return in | sum(); }), 6);

  buffer<int> out(3);
  items | (transform(-_1) | adaptor([&](const auto& in) { in | into(out); }));
  EXPECT_THAT(test::items_of(out), testing::ElementsAre(-1, -2, -3));

  const auto stored = adaptor([](const auto& in) { return in | to<std::vector>(); });
  EXPECT_EQ(items | (stored | where(_1 > 1) | count()), 2);
}

using Explain = test::on_device;

index_t scratch_of(const std::string& plan) {
  return std::stoll(plan.substr(plan.rfind("scratch: ") + 9));
}

TEST_F(Explain, GivesThePlanOfATerminalAndRunsNothing) {
  const auto items = test::device_ints({3, 1, 2});
  buffer<int> out(3);
  EXPECT_THAT(items | where(_1 > 1) | explain(sum()), testing::HasSubstr("where | sum"));
  EXPECT_THAT(items | explain(transform(-_1) | into(out)), testing::HasSubstr("transform | into"));
  EXPECT_EQ(items | sort() | explain(into(out)), items | sort() | explain());
  EXPECT_EQ(out.size(), 0);
  test::expect_error<capacity_error>([&] { (void)(iota(4) | explain(into(out))); }, "4 items");
}

TEST_F(Explain, TakesTheBoundForALengthThatItCannotRead) {
  const buffer<int> items(100'000);
  EXPECT_GE(scratch_of(items | sort() | explain(to<std::vector>())), 400'000);
  EXPECT_GE(scratch_of(items | nonzero() | reverse() | explain(first())), 400'000);
  EXPECT_LT(scratch_of(items | nonzero() | explain(count())), 100'000);
}

}  // namespace
