#include <range/v3/range/conversion.hpp>
#include <range/v3/view/transform.hpp>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using Transform = test::on_device;

TEST_F(Transform, ReplacesEveryItemAtEveryTileEdge) {
  for (const index_t n : test::edge_lengths()) {
    const auto values = test::random_items<int>(n, -99, 99);
    const auto expected =
        values | ranges::views::transform([](int value) { return value * 3; }) | ranges::to_vector;
    const thrust::device_vector<int> known(values);
    const auto stored = test::buffer_of(values);
    test::expect_items(known | transform(_1 * 3), expected);
    test::expect_items(stored | transform(_1 * 3), expected);
  }
}

/// Flags any item but 7.
struct double_sevens {
  int* flagged;

  SLUICE_FN int operator()(int item) const {
    if (item != 7) *flagged = 1;
    return 2 * item;
  }
};

TEST_F(Transform, SeesNeitherPaddingNorRejectedItems) {
  thrust::device_vector<int> flagged(1);
  const auto doubled = transform(double_sevens{flagged.data().get()});
  for (const int n : {1, 5, 129, 4097}) {
    std::vector<int> values(n, 7);
    const auto sevens = test::buffer_of(values);
    test::expect_stored(sevens | doubled, std::vector<int>(n, 14));
    values.insert(values.begin() + (n / 2), 3);
    const auto mixed = test::buffer_of(values);
    test::expect_items(mixed | where(_1 > 3) | doubled, std::vector<int>(n, 14));
  }
  EXPECT_EQ(test::download(flagged.data().get(), 1).front(), 0);
}

void expect_lambdas_to_halve() {
  const thrust::device_vector<int> items(std::vector<int>{1, 2, 3});
  const std::vector<double> halves{0.5, 1, 1.5};
  const auto for_both = [] SLUICE_FN(int value) { return value / 2.0; };
  EXPECT_EQ(items | transform(for_both) | to<std::vector>(), halves);
#if defined(__NVCC__)
  // A predicate needs no trailing return type. A transform without one does not compile.
  const auto is_positive = [] __device__(int value) { return value > 0; };
  const auto for_device = [] __device__(int value) -> double { return value / 2.0; };
  test::expect_items(items | where(is_positive) | transform(for_device), halves);
#endif
}

TEST_F(Transform, TakesLambdas) { expect_lambdas_to_halve(); }

TEST(TransformOnHost, PassesATupleWholeOrUnpacked) {
  using pair = cuda::std::tuple<int, int>;
  const std::vector<pair> items{{1, 2}, {3, 4}};
  const std::vector<int> products{2, 12};
  const auto whole = [](const pair& p) { return cuda::std::get<0>(p) * cuda::std::get<1>(p); };
  EXPECT_EQ(items | transform(whole) | to<std::vector>(), products);
  EXPECT_EQ(items | transform([](int a, int b) { return a * b; }) | to<std::vector>(), products);
  EXPECT_EQ(items | transform(_1 * _2) | to<std::vector>(), products);
}

TEST(TransformOnHost, PassesOnAnExceptionFromAnyThread) {
  const auto refuse_last = [](int item) { return item == 99'999 ? throw std::range_error("") : 0; };
  EXPECT_THROW((void)(iota(100'000) | on(host) | transform(refuse_last) | to<std::vector>()),
               std::range_error);
}

}  // namespace
