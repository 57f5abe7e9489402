#include "support/expect.hpp"

namespace {

using namespace sluice;
using To = test::on_device;

template <class Pipeline>
void expect_every_container(const Pipeline& items, const std::vector<int>& expected) {
  const auto size = static_cast<index_t>(expected.size());
  EXPECT_EQ(items | to<std::vector>(), expected);
  EXPECT_THAT(items | to<thrust::host_vector>(), testing::ElementsAreArray(expected));

  const thrust::device_vector<int> vector = items | to<thrust::device_vector>();
  EXPECT_EQ(test::download(vector.data().get(), std::ssize(vector)), expected);

  const buffer<int> memory = items | to<buffer>();
  EXPECT_EQ(memory.capacity(), size);
  EXPECT_EQ(test::download(memory.data(), memory.size()), expected);
  EXPECT_EQ(memory | count(), size);
}

TEST_F(To, SizesEveryContainerExactly) {
  const thrust::device_vector<int> items(std::vector<int>{4, 1, 5});
  const auto stored = test::buffer_of<int>({4, 1, 5});
  test::for_each_waiting_route([&](const test::route& way) {
    expect_every_container(items | test::on(way) | where(_1 > 3), {4, 5});
    expect_every_container(items | test::on(way) | where(_1 > 9), {});
    expect_every_container(stored | test::on(way), {4, 1, 5});
  });
}

TEST_F(To, CrossesFromTheHost) {
  const std::vector<int> items{4, 1, 5};
  expect_every_container(items | where(_1 > 3), {4, 5});
  expect_every_container(items | where(_1 > 9), {});
}

TEST_F(To, IsImpliedByInitialisingAContainer) {
  const thrust::device_vector<int> items(std::vector<int>{4, 1, 5});
  const auto hits = items | where(_1 > 3) | indices();
  const std::vector<int> expected{0, 2};
  const std::vector<int> on_host = hits;
  const thrust::device_vector<int> vector = hits;
  const buffer<int> memory = hits;
  EXPECT_EQ(on_host, expected);
  EXPECT_EQ(test::download(vector.data().get(), std::ssize(vector)), expected);
  EXPECT_EQ(test::download(memory.data(), memory.size()), expected);
}

TEST_F(To, IsImpliedForASourceWithNoStages) {
  using ints = std::vector<int>;
  const thrust::device_vector<int> items = iota(4);
  const buffer<int> joined = concat(items, repeat(7, 1));
  const scalar<int> length(2);
  EXPECT_EQ(test::download(joined.data(), joined.size()), (ints{0, 1, 2, 3, 7}));
  EXPECT_EQ(ints(counted(items, length)), (ints{0, 1}));
  EXPECT_EQ(ints(device_span(joined.data() + 3, 2)), (ints{3, 7}));
  EXPECT_EQ(ints(transposed(matrix(items, 2, 2))), (ints{0, 2, 1, 3}));
}

TEST_F(To, PacksAVectorOfBool) {
  EXPECT_EQ(iota(3) | to<std::vector<bool>>(), (std::vector<bool>{false, true, true}));
  EXPECT_EQ(iota(3) | on(host) | to<std::vector<bool>>(), (std::vector<bool>{false, true, true}));
}

}  // namespace
