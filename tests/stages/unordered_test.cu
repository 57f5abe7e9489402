#include <algorithm>
#include <cstdint>

#include "support/data.hpp"
#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Unordered = test::on_device;

TEST_F(Unordered, KeepsTheSameItems) {
  const auto tagging = unordered() | with_indices();
  const auto expect_permutation = [](test::tagged_items<int> out, const auto& in) {
    std::sort(out.begin(), out.end());
    EXPECT_TRUE(test::same_items(out, in));
  };
  test::for_each_sample(
      [&](const auto& items, const auto& in) {
        buffer<test::tagged<int>> out(std::ssize(in));
        test::for_each_route([&](const test::route& way) {
          test::poison(out.data(), out.capacity());
          test::run(way, items | tagging, into(out));
          expect_permutation(test::download(out.data(), out.size()), in);
        });
      },
      [&](const auto& items, const auto& in) { expect_permutation(items | tagging, in); });
}

/// Stores the indices of the matches, then appends them, so that each is there twice.
template <class T>
void expect_unordered_indices(test::pattern kind, index_t n) {
  SCOPED_TRACE(testing::Message() << n << " items of " << sizeof(T) << " bytes");
  const auto values = test::patterned_items<T>(kind, n);
  std::vector<int> expected;
  for (int i = 0; i < n; ++i) {
    if (values[i] > test::match_limit) expected.insert(expected.end(), 2, i);
  }
  buffer<T> items(n);
  test::upload(items.data(), values);
  const auto hits = device_span(items.data(), n) | where(_1 > static_cast<T>(test::match_limit)) |
                    unordered() | indices<int>();
  buffer<int> out(std::ssize(expected));
  test::for_each_route([&](const test::route& way) {
    test::poison(out.data(), out.capacity());
    test::run(way, hits, into(out));
    test::run(way, hits, append_to(out));
    std::vector<int> got = test::download(out.data(), out.size());
    std::ranges::sort(got);
    EXPECT_TRUE(test::same_items(got, expected));
  });
}

TEST_F(Unordered, StoresAndAppendsEachIndexOnce) {
  for (const test::pattern kind : {test::pattern::all, test::pattern::clustered}) {
    for (const index_t n : {1, 5000, test::light() ? 9000 : 300'001}) {
      expect_unordered_indices<std::uint8_t>(kind, n);
      expect_unordered_indices<float>(kind, n);
    }
  }
}

#if !defined(SLUICE_BACKEND_HOST)

TEST_F(Unordered, HeavyInputGivesEachBlockSeveralTiles) {
  expect_unordered_indices<std::uint8_t>(test::pattern::sparse, (1 << 26) + 3);
  expect_unordered_indices<float>(test::pattern::sparse, (1 << 26) + 3);
}

#endif

}  // namespace
