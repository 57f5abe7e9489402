// Scalars as operands, as counts, and as ranges of one item.
#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include "support/fixtures.hpp"

namespace {

using namespace sluice;
using ScalarOperands = test::on_device;
using ints = std::vector<int>;

ints counting(int n) {
  ints items(n);
  std::iota(items.begin(), items.end(), 0);
  return items;
}

template <class Expression>
auto value_of(const Expression& f) {
  const auto values = repeat(f, 1) | to<std::vector>();
  return values.front();
}

TEST_F(ScalarOperands, AreReadWhenThePipelineRuns) {
  const auto items = test::device_ints({5, 1, 9, 3, 7});
  scalar<int> limit(0);
  const auto above = items | where(_1 > limit);
  for (const auto& [value, expected] : {std::pair{4, ints{5, 9, 7}}, {8, ints{9}}, {9, ints{}}}) {
    limit.set(value);
    test::expect_items(above, expected);
  }
}

TEST_F(ScalarOperands, TakeEveryOperator) {
  scalar<int> a(13);
  const scalar<int> b(3);
  const scalar<int> same(3);
  const auto expect = [](const auto& f, int expected) { EXPECT_EQ(value_of(f), expected); };
  expect(a + b, 16);
  expect(a - 20, -7);
  expect(2 * a, 26);
  expect(a / b, 4);
  expect(a % b, 1);
  expect((a < b) + 2 * (a <= 13) + 4 * (a > b) + 8 * (b >= 4), 6);
  expect((a == 13) + 2 * (a != b) + 4 * (b == same) + 8 * (3 != b), 7);
  expect((a && b) + 2 * (!a || !b), 1);
  expect((a & b) + (a | b) + (a ^ b), 30);
  expect((a << b) + (a >> 2), 107);
  expect(-a + ~b + +b, -14);
}

TEST_F(ScalarOperands, MixWithPlaceholdersOnEitherSide) {
  const auto items = test::device_ints({1, 2, 3});
  const scalar<int> two(2);
  scalar<double> half(0.5);
  test::expect_returned(items | transform(two - _1), ints{1, 0, -1});
  test::expect_returned(items | where(_1 == two || two == _1 - 1), ints{2, 3});
  test::expect_returned(items | where(two != _1), ints{1, 3});
  test::expect_returned(zip(items, items) | transform(_1 * half + _2 / two),
                        std::vector{0.5, 2.0, 2.5});
}

TEST_F(ScalarOperands, GuardADivision) {
  const scalar<int> none(0);
  EXPECT_EQ(iota(10) | where(none != 0 && 100 / none > _1) | count(), 0);
  EXPECT_FALSE(value_of(none != 0 && 100 / none > 1));
}

TEST_F(ScalarOperands, WorkInEveryKindOfCallable) {
  const auto items = test::device_ints({7, 2, 9, 4, 6, 1});
  const scalar<int> three(3);
  test::expect_returned(items | sort_by(_1 % three), ints{9, 6, 7, 4, 1, 2});
  test::expect_returned(items | distinct(_1 % three), ints{7, 2, 9});
  test::expect_returned(rows(matrix(items, 2, 3)) | each(where(_1 > three) | sum()),
                        std::vector<index_t>{16, 10});
  EXPECT_TRUE(items | transform(_1 == three * three) | any());
}

TEST_F(ScalarOperands, APipelineThatWritesOneReadsTheOldValue) {
  constexpr int n = 300'000;
  const auto items = test::device_ints(counting(n));
  thrust::device_vector<int> kept(n);
  scalar<int> k;
  test::for_each_route([&](const test::route& way) {
    k.set(1000);
    test::run(way, items | where(_1 >= k), into(kept, k));
    EXPECT_EQ(k.get(), n - 1000);
    test::run(way, items | where(_1 < k), count().into(k));
    EXPECT_EQ(k.get(), n - 1000);
    k.set(10);
    test::run(way, items | where(_1 < k), append_to(counted(kept, k)));
    EXPECT_EQ(k.get(), 20);
    EXPECT_EQ(kept[19], 9);
    scalar<int> other;
    test::run(way, zip(repeat(1, 1), repeat(k + 1, 1)), into(zip(k, other)));
    EXPECT_EQ(k.get(), 1);
    EXPECT_EQ(other.get(), 21);
  });
}

TEST_F(ScalarOperands, CountTheItemsToTakeAndDrop) {
  const ints all = counting(3000);
  const auto items = test::device_ints(all);
  ints odd;
  std::ranges::copy_if(all, std::back_inserter(odd), [](int x) { return x % 2 == 1; });
  scalar<int> k;
  for (const int given : {0, 1, 1499, 1500, 2999, 3000, 3001}) {
    SCOPED_TRACE(given);
    k.set(given);
    const auto cut = all.begin() + std::min(given, 3000);
    test::expect_items(items | take(k), ints(all.begin(), cut));
    test::expect_items(items | drop(k) | indices<int>(), ints(cut, all.end()));
    const auto odd_cut = odd.begin() + std::min(given, 1500);
    test::expect_items(items | where(_1 % 2 == 1) | take(k) | indices<int>(),
                       ints(odd.begin(), odd_cut));
    test::expect_items(items | where(_1 % 2 == 1) | drop(k), ints(odd_cut, odd.end()));
  }
}

TEST_F(ScalarOperands, CountGroupsAndTheirMembers) {
  const auto items = test::device_ints(counting(9));
  const auto starts = test::device_ints({0, 1, 1, 5, 9});
  const scalar<std::uint8_t> two(2);
  test::expect_items(rows(matrix(items, 3, 3)) | take(two) | each(max(0)), ints{2, 5});
  test::expect_items(rows(matrix(items, 3, 3)) | each(take(two)), ints{0, 1, 3, 4, 6, 7});
  test::expect_items(segments(items, starts) | each(drop(two - 1) | take(two)), ints{2, 3, 6, 7});
}

TEST_F(ScalarOperands, AnUnsignedCountMayBeHuge) {
  const scalar<std::uint64_t> most(UINT64_MAX);
  EXPECT_EQ(iota(5) | take(most) | count(), 5);
  EXPECT_EQ(iota(5) | drop(most) | count(), 0);
}

TEST_F(ScalarOperands, ANegativeCountIsZeroAndAFault) {
  const scalar<int> k(-2);
  buffer<index_t> out(5);
  iota(5) | take(k) | into(out);
  test::expect_error<size_error>([&] { (void)out.size(); }, "take: the size -2 is negative");
  EXPECT_EQ(out.size(), 0);
  iota(5) | drop(k) | into(out);
  test::expect_error<size_error>([&] { (void)out.size(); }, "drop: the size -2 is negative");
  EXPECT_EQ(out.size(), 5);
}

TEST_F(ScalarOperands, Repeat) {
  scalar<int> value(4);
  const auto three = repeat(value, 3);
  value.set(6);
  test::expect_items(three, ints{6, 6, 6});
  test::expect_items(repeat(value / 4.0, 2), std::vector{1.5, 1.5});
}

TEST_F(ScalarOperands, AScalarIsARangeOfOneItem) {
  scalar<float> limit(8);
  const scalar<int> fired(3);
  zip(limit, fired) | transform(_1 * 2 + _2) | into(limit);
  EXPECT_EQ(limit.get(), 19);
  test::expect_items(concat(fired, fired), ints{3, 3});
  test::expect_error<size_error>([&] { iota(2) | into(limit); }, "2 items");
  test::expect_error<size_error>([&] { (void)(zip(limit, iota(2)) | count()); }, "zip");
}

struct store_seven {
  int* place;

  SLUICE_FN void operator()(index_t /*i*/) const { *place = 7; }
};

TEST_F(ScalarOperands, DataIsTheAddressOnTheDevice) {
  context ctx;
  scalar<int> value;
  iota(1) | on(ctx) | sluice::for_each(store_seven{value.data()});
  EXPECT_EQ(value.get(ctx), 7);
  EXPECT_EQ(test::download(std::as_const(value).data(), 1), ints{7});
}

TEST_F(ScalarOperands, AMovedFromOneIsAnError) {
  scalar<int> gone;
  const scalar<int> owner = std::move(gone);
  // NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  test::expect_error<sluice_error>([&] { (void)(_1 > gone); }, "moved from");
  test::expect_error<sluice_error>([&] { (void)(gone | sum()); }, "moved from");
  // NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
}

}  // namespace
