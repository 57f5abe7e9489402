#include <cstdint>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Pairwise = test::on_device;

TEST_F(Pairwise, PairsNeighboursUnderTheOriginOfTheFirst) {
  test::expect_stage(pairwise(), [](const test::tagged_items<int>& in) {
    test::tagged_items<cuda::std::tuple<int, int>> pairs;
    for (index_t i = 0; i + 1 < std::ssize(in); ++i) {
      const auto [origin, left] = in[i];
      pairs.emplace_back(origin, cuda::std::tuple(left, cuda::std::get<1>(in[i + 1])));
    }
    return pairs;
  });
}

TEST(PairwiseOnHost, FindsUpwardCrossings) {
  const std::vector<float> signal{0, 2, 3, 1, 1.5F, 0};
  const std::vector<int> rises = signal | pairwise() | where(_1 <= 1 && _2 > 1) | indices();
  EXPECT_EQ(rises, (std::vector<int>{0, 3}));
}

TEST(PairwiseOnHost, KeepsTheNarrowingCheck) {
  using narrow = std::vector<cuda::std::tuple<int, std::int8_t>>;
  test::expect_error<size_error>(
      [] { (void)(iota(200) | on(host) | indices() | pairwise() | to<narrow>()); }, "199");
}

}  // namespace
