#include "support/oracle.hpp"

namespace {

using namespace sluice;
using AtMost = test::on_device;

template <class Work>
index_t capacity_needed_by(const Work& work) {
  try {
    work();
  } catch (const capacity_error& error) {
    return error.needed();
  }
  return -1;
}

TEST_F(AtMost, PassesItemsThatFit) {
  test::expect_stage(at_most(test::sample_limit - 1), [](const auto& in) { return in; });
}

TEST_F(AtMost, KeepsTheFirstItemsAndReportsTheTotalAfterAFilter) {
  const auto items = test::buffer_of<int>({7, 1, 8, 9, 2, 6});
  const auto large = items | where(_1 >= 5);
  test::expect_stored(large | at_most(4), std::vector<int>{7, 8, 9, 6});
  test::expect_fault<capacity_error>(large | at_most(2), "at_most: 4 items", std::vector{7, 8});
  test::expect_fault<capacity_error>(large | at_most(0), "limit of 0", std::vector<int>{});
  test::for_each_waiting_route([&](const test::route& way) {
    const auto counting = [&] { (void)(large | test::on(way) | at_most(3) | count()); };
    EXPECT_EQ(capacity_needed_by(counting), 4);
  });
}

TEST_F(AtMost, ChecksALengthOnTheDevice) {
  const auto items = test::buffer_of<int>({4, 1, 5});
  test::expect_stored(items | at_most(3), std::vector<int>{4, 1, 5});
  test::expect_fault<capacity_error>(items | at_most(2), "at_most: 3 items", std::vector{4, 1});
}

TEST(AtMostOnHost, ThrowsBeforeAnyWorkIfTheHostKnowsTheLength) {
  const std::vector<int> items{1, 2, 3};
  std::vector<int> out{9, 9, 9};
  EXPECT_EQ(capacity_needed_by([&] { items | at_most(2) | into(out); }), 3);
  EXPECT_EQ(out, (std::vector<int>{9, 9, 9}));
}

TEST(AtMostOnHost, TightensTheBoundOfTheNarrowingCheck) {
  const auto few = iota(1000) | on(host) | where(_1 < 3);
  signed char length = 0;
  EXPECT_THROW(few | count().into(&length), size_error);
  few | at_most(100) | count().into(&length);
  EXPECT_EQ(length, 3);
}

TEST(AtMostOnHost, RefusesANegativeLimit) {
  test::expect_error<size_error>([] { (void)at_most(-1); }, "at_most: the size -1");
}

}  // namespace
