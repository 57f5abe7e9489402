// Compares long sequences.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace test {

/// Names the first difference, where EXPECT_EQ would print only the first few items.
template <class T>
testing::AssertionResult same_items(const std::vector<T>& actual, const std::vector<T>& expected) {
  const auto [got, wanted] =
      std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end());
  if (got == actual.end() && wanted == expected.end()) return testing::AssertionSuccess();
  auto failure = testing::AssertionFailure()
                 << actual.size() << " items, where " << expected.size() << " were expected";
  if (got == actual.end() || wanted == expected.end()) return failure;
  return failure << "; item " << got - actual.begin() << " is " << testing::PrintToString(T(*got))
                 << ", not " << testing::PrintToString(T(*wanted));
}

}  // namespace test
