// Checks a stage or a reduction against a serial version of it, on inputs that all of them share.
// Sharing them also shares the kernels that come before the operator.
#pragma once

#include <cuda/std/tuple>
#include <limits>
#include <range/v3/range/conversion.hpp>
#include <sluice/sluice.hpp>
#include <vector>

#include "support/data.hpp"
#include "support/expect.hpp"

namespace test {

/// An item after its origin.
template <class T>
using tagged = cuda::std::tuple<sluice::index_t, T>;

template <class T>
using tagged_items = std::vector<tagged<T>>;

/// Every shared input is shorter than this, and its items lie in [0, 99].
inline constexpr int sample_limit = 40'002;

inline constexpr float nan = std::numeric_limits<float>::quiet_NaN();
inline constexpr float infinity = std::numeric_limits<float>::infinity();

/// The items that are at least `floor`.
inline tagged_items<int> tag_from(const std::vector<int>& values, int floor) {
  tagged_items<int> kept;
  for (sluice::index_t i = 0; i < std::ssize(values); ++i) {
    if (values[i] >= floor) kept.emplace_back(i, values[i]);
  }
  return kept;
}

/// Calls `on_device(pipeline, items)` after a filter over a length on the device, and
/// `on_host(pipeline, items)` with and without a filter. `items` is what the pipeline gives.
/// The CUDA build leaves the second out, to compile faster.
template <class OnDevice, class OnHost>
void for_each_sample(const OnDevice& on_device, [[maybe_unused]] const OnHost& on_host) {
  using sluice::_1;
  for (const int n : {0, 1, 2, 33, light() ? 4097 : sample_limit - 1}) {
    SCOPED_TRACE(testing::Message() << n << " items");
    const auto values = random_items<int>(n, 0, 99, n + 1);
    if constexpr (!on_gpu) on_host(values, tag_from(values, 0));
    const auto stored = buffer_of(values);
    for (const int floor : {0, 60, 100}) {
      if (light() && floor != 60) continue;
      SCOPED_TRACE(testing::Message() << "those from " << floor);
      const auto kept = tag_from(values, floor);
      on_device(stored | sluice::where(_1 >= floor), kept);
      if constexpr (!on_gpu) on_host(values | sluice::where(_1 >= floor), kept);
    }
  }
}

/// `oracle` takes the tagged items that reach `stage`, and gives a range of those that leave it.
template <class Stage, class Oracle>
void expect_stage(const Stage& stage, const Oracle& oracle) {
  const auto tagging = stage | sluice::with_indices();
  test::for_each_sample(
      [&](const auto& items, const tagged_items<int>& in) {
        test::expect_stored(items | tagging, oracle(in) | ranges::to_vector);
      },
      [&](const auto& items, const tagged_items<int>& in) {
        EXPECT_TRUE(same_items(items | tagging | sluice::to<std::vector>(),
                               oracle(in) | ranges::to_vector));
      });
}

/// The same for a stage that replaces each item by `f(origin, item)`, called in order.
template <class Stage, class F>
void expect_mapped(const Stage& stage, const F& f) {
  test::expect_stage(stage, [&](const tagged_items<int>& in) {
    F fresh = f;
    tagged_items<decltype(fresh(sluice::index_t{}, 0))> out;
    for (const auto& [origin, value] : in) out.emplace_back(origin, fresh(origin, value));
    return out;
  });
}

/// `reduction` must give what a loop does that starts at `init` and calls
/// `result = f(result, origin, item)`.
template <class Reduction, class T, class F>
void expect_folded(const Reduction& reduction, const T& init, const F& f) {
  const auto fold = [&](const tagged_items<int>& in) {
    F fresh = f;
    T result = init;
    for (const auto& [origin, value] : in) result = fresh(result, origin, value);
    return result;
  };
  test::for_each_sample(
      [&](const auto& items, const auto& in) { test::expect_value(items, reduction, fold(in)); },
      [&](const auto& items, const auto& in) { EXPECT_EQ(items | reduction, fold(in)); });
}

/// Runs `items` into a buffer on every route, and expects an `Error` and then these items.
template <class Error, class Pipeline, class T>
void expect_fault(const Pipeline& items, std::string_view text, const std::vector<T>& left) {
  sluice::buffer<T> out(std::ssize(left) + 3);
  for_each_route([&](const route& way) {
    poison(out.data(), out.capacity());
    test::expect_error<Error>([&] { test::run(way, items, sluice::into(out)); }, text);
    EXPECT_TRUE(same_items(download(out.data(), out.size()), left));
  });
}

/// A record with no default constructor.
struct labelled {
  int label;

  SLUICE_FN explicit labelled(int given) : label(given) {}
  SLUICE_FN bool operator==(const labelled& other) const { return label == other.label; }
  SLUICE_FN bool operator<(const labelled& other) const { return label < other.label; }
};

/// Adds, and records in `*strays` that it saw a value which no sum of sevens is.
struct add_sevens {
  int* strays;

  SLUICE_FN int operator()(int a, int b) const {
    if (a <= 0 || b <= 0 || a % 7 != 0 || b % 7 != 0) *strays = 1;
    return a + b;
  }
};

}  // namespace test
