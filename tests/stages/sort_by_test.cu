#include <algorithm>
#include <functional>
#include <string>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using SortBy = test::on_device;

/// The last digit. It records an item that no sample has.
struct last_digit_key {
  int* strays = nullptr;

  SLUICE_FN int operator()(int value) const {
    if (value < 0 && strays != nullptr) *strays = 1;
    return value % 10;
  }
};

struct wide_digit {
  int digits[64];
};

struct wide_digit_key {
  SLUICE_FN wide_digit operator()(int value) const {
    wide_digit key{};
    key.digits[63] = value % 10;
    return key;
  }
};

struct wide_digit_greater {
  SLUICE_FN bool operator()(const wide_digit& a, const wide_digit& b) const {
    return a.digits[63] > b.digits[63];
  }
};

test::tagged_items<int> by_falling_digit(test::tagged_items<int> in) {
  std::ranges::stable_sort(in, std::greater<>{},
                           [](const auto& x) { return cuda::std::get<1>(x) % 10; });
  return in;
}

TEST_F(SortBy, IsStableAndKeepsOrigins) {
  test::expect_stage(sort_by(last_digit_key{}, std::greater<>{}), by_falling_digit);
}

TEST_F(SortBy, MovesItemsWithTheirKeysAndShowsNoPadding) {
  thrust::device_vector<int> strays(1);
  for (const index_t n : {0, 1, 129, 20'001}) {
    auto values = test::random_items<int>(n, 0, 999);
    const auto items = test::buffer_of(values);
    std::ranges::stable_sort(values, {}, last_digit_key{});
    test::expect_stored(items | sort_by(last_digit_key{strays.data().get()}), values);
  }
  EXPECT_EQ(strays[0], 0);
}

TEST_F(SortBy, TakesBigKeysAndAComparator) {
  auto values = test::random_items<int>(6000, 0, 999);
  const auto items = test::buffer_of(values);
  std::ranges::stable_sort(values, std::greater<>{}, last_digit_key{});
  test::expect_stored(items | sort_by(wide_digit_key{}, wide_digit_greater{}), values);
}

TEST(SortByOnHost, UnpacksTuplesForTheKey) {
  const std::vector<int> values{5, 3, 5, 1};
  using pair = test::tagged<int>;
  EXPECT_EQ(values | enumerate() | sort_by(_2) | to<std::vector>(),
            (std::vector<pair>{{3, 1}, {1, 3}, {0, 5}, {2, 5}}));
}

TEST(SortByOnHost, SortsItemsThatOwnMemory) {
  const std::vector<std::string> words{"three", "one", "four", "two"};
  const std::vector<std::string> sorted = words | sort_by([](const auto& w) { return w.size(); });
  EXPECT_EQ(sorted, (std::vector<std::string>{"one", "two", "four", "three"}));
}

}  // namespace
