// Checks a pipeline against expected values, on every route.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <thrust/device_vector.h>

#include <algorithm>
#include <cstddef>
#include <sluice/sluice.hpp>
#include <string_view>
#include <vector>

#include "support/device.hpp"
#include "support/memory.hpp"
#include "support/routes.hpp"
#include "support/same_items.hpp"

namespace test {

inline auto on(const route& way) {
  return way.ctx != nullptr ? sluice::on(*way.ctx) : sluice::on(way.stream);
}

/// Runs a terminal that does not wait, then waits and throws its faults.
template <class Pipeline, class Terminal>
void run(const route& way, const Pipeline& items, const Terminal& end) {
  if (way.replays_graph) way.ctx->reserve(items, end);
  way.submit([&] { items | test::on(way) | end; });
}

/// Through `into(buffer)`, which does not wait.
template <class Pipeline, class T>
void expect_stored(const Pipeline& items, const std::vector<T>& expected) {
  sluice::buffer<T> out(static_cast<sluice::index_t>(expected.size()) + 3);
  for_each_route([&](const route& way) {
    poison(out.data(), out.capacity());
    out.clear();
    test::run(way, items, sluice::into(out));
    EXPECT_TRUE(same_items(download(out.data(), out.size()), expected));
  });
}

/// Through `to<std::vector>()`, which waits.
template <class Pipeline, class T>
void expect_returned(const Pipeline& items, const std::vector<T>& expected) {
  for_each_waiting_route([&](const route& way) {
    EXPECT_TRUE(same_items(items | test::on(way) | sluice::to<std::vector<T>>(), expected));
  });
}

/// Through both.
template <class Pipeline, class T>
void expect_items(const Pipeline& items, const std::vector<T>& expected) {
  test::expect_stored(items, expected);
  test::expect_returned(items, expected);
}

/// A reduction whose result is a plain value, in its waiting and its `.into` form.
template <class Pipeline, class Reduction, class T>
void expect_value(const Pipeline& items, const Reduction& reduction, const T& expected) {
  for_each_waiting_route(
      [&](const route& way) { EXPECT_EQ(items | test::on(way) | reduction, expected); });
  sluice::buffer<T> out(1);
  for_each_route([&](const route& way) {
    poison(out.data(), 1);
    test::run(way, items, reduction.into(out.data()));
    EXPECT_EQ(download(out.data(), 1).front(), expected);
  });
}

/// `work()` must throw an `Error` whose message contains `text`.
template <class Error, class Work>
void expect_error(const Work& work, std::string_view text) {
  EXPECT_THAT(work, testing::ThrowsMessage<Error>(testing::HasSubstr(text)));
}

/// A buffer with these items, and so a length that only the device knows. Its spare room is filled
/// with 0xFF bytes.
template <class T>
sluice::buffer<T> buffer_of(const std::vector<T>& items, sluice::index_t spare = 100) {
  const auto size = static_cast<sluice::index_t>(items.size());
  sluice::buffer<T> result(size + spare);
  poison(result.data(), result.capacity());
  const sluice::buffer<T> exact = items | sluice::to<sluice::buffer>();
  exact | sluice::into(result);
  (void)result.size();
  return result;
}

}  // namespace test
