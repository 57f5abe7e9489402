#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Reduce = test::on_device;

struct add_labels {
  SLUICE_FN test::labelled operator()(test::labelled a, test::labelled b) const {
    return test::labelled(a.label + b.label);
  }
};

TEST_F(Reduce, UsesInitOnceAndInItsType) {
  test::expect_folded(reduce(0.5, _1 + _2), 0.5,
                      [](double total, index_t, int value) { return total + value; });
}

TEST_F(Reduce, ShowsItsOpNoIdentityAndNoPadding) {
  thrust::device_vector<int> strays(1);
  for (const int n : {0, 1, 5, 129, 4097, 50'000}) {
    std::vector<int> values(2 * n, -1);
    for (int i = 0; i < n; ++i) values[2 * i] = 7;
    const auto items = test::buffer_of(values);
    test::expect_value(items | where(_1 >= 0), reduce(7, test::add_sevens{strays.data().get()}),
                       7 * (n + 1));
  }
  EXPECT_EQ(strays[0], 0);
}

TEST_F(Reduce, NeedsNoDefaultConstructor) {
  test::expect_value(iota(5), reduce(test::labelled(100), add_labels{}), test::labelled(110));
}

}  // namespace
