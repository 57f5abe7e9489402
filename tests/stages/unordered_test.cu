#include <algorithm>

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

}  // namespace
