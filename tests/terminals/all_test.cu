#include "support/oracle.hpp"

namespace {

using namespace sluice;
using All = test::on_device;

TEST_F(All, IsTrueUnlessSomeItemIsFalse) {
  test::expect_folded(all(), true,
                      [](bool held, index_t, int value) { return held && value != 0; });
}

TEST_F(All, FindsOneFalseItemAtTheEnd) {
  std::vector<int> values(50'001, 256);
  values.back() = 0;
  const auto items = test::buffer_of(values);
  test::expect_value(items | where(_1 >= 0), all(), false);
  test::expect_value(items | where(_1 >= 1), all(), true);
}

}  // namespace
