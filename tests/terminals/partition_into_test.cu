#include <algorithm>
#include <iterator>
#include <string>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using PartitionInto = test::on_device;

template <class T>
struct two_parts {
  std::vector<T> kept;
  std::vector<T> rest;
};

template <class T, class Pred>
two_parts<T> serial_partition(const std::vector<T>& values, Pred pred) {
  two_parts<T> parts;
  for (const T& value : values) (pred(value) ? parts.kept : parts.rest).push_back(value);
  return parts;
}

template <class T>
void expect_part(const buffer<T>& actual, const std::vector<T>& expected) {
  EXPECT_TRUE(test::same_items(test::download(actual.data(), actual.size()), expected));
}

template <class Pipeline, class T, class Pred>
void expect_partition(const Pipeline& items, const Pred& pred, const two_parts<T>& expected) {
  buffer<T> kept(std::ssize(expected.kept));
  buffer<T> rest(std::ssize(expected.rest) + 3);
  test::for_each_route([&](const test::route& way) {
    test::poison(kept.data(), kept.capacity());
    test::poison(rest.data(), rest.capacity());
    kept.clear();
    rest.clear();
    test::run(way, items, partition_into(pred, kept, rest));
    expect_part(kept, expected.kept);
    expect_part(rest, expected.rest);
  });
}

/// Counts its calls for each item, if given somewhere to count.
struct parting_over {
  int limit;
  int* calls = nullptr;

  SLUICE_FN bool operator()(int value) const {
    if (calls != nullptr) ++calls[value];
    return value > limit;
  }
};

struct alignas(16) parted_record {
  int words[64];

  bool operator==(const parted_record&) const = default;
};

struct ends_odd {
  SLUICE_FN bool operator()(const parted_record& record) const { return record.words[63] % 2 != 0; }
};

TEST_F(PartitionInto, KeepsBothPartsInOrderAtEveryTileEdge) {
  for (const index_t n : test::edge_lengths(1 << 15)) {
    const auto values = test::random_items<int>(n, 0, 99);
    const auto items = test::buffer_of(values);
    for (const int limit : {-1, 49, 99}) {
      SCOPED_TRACE(testing::Message() << n << " items, over " << limit);
      expect_partition(items, parting_over{limit}, serial_partition(values, parting_over{limit}));
    }
  }
}

TEST_F(PartitionInto, SeesOnlyWhatAFilterKeeps) {
  const auto parts_of = [](const test::tagged_items<int>& in) {
    std::vector<int> values;
    for (const auto& [origin, value] : in) values.push_back(value);
    return serial_partition(values, parting_over{75});
  };
  test::for_each_sample(
      [&](const auto& items, const auto& in) {
        expect_partition(items, parting_over{75}, parts_of(in));
      },
      [&](const auto& items, const auto& in) {
        two_parts<int> parts{std::vector<int>(in.size()), std::vector<int>(in.size())};
        std::size_t kept = 1;
        std::size_t rest = 1;
        items | partition_into(_1 > 75, counted(parts.kept, &kept), counted(parts.rest, &rest));
        parts.kept.resize(kept);
        parts.rest.resize(rest);
        EXPECT_EQ(parts.kept, parts_of(in).kept);
        EXPECT_EQ(parts.rest, parts_of(in).rest);
      });
}

TEST_F(PartitionInto, WorksInPlaceAndRunsThePredicateOnce) {
  const std::vector<int> values = iota(20'000) | on(host) | transform(_1 * 7 % 20'000);
  const auto expected = serial_partition(values, parting_over{5000});
  test::for_each_route([&](const test::route& way) {
    auto items = test::buffer_of(values);
    buffer<int> kept(20'000);
    thrust::device_vector<int> calls(20'000);
    test::run(way, items, partition_into(parting_over{5000, calls.data().get()}, kept, items));
    expect_part(kept, expected.kept);
    expect_part(items, expected.rest);
    EXPECT_EQ(test::download(calls.data().get(), 20'000), std::vector<int>(20'000, 1));
  });
}

TEST_F(PartitionInto, KeepsWhatFitsAndReportsTheTotal) {
  const auto items = test::buffer_of<int>({1, 9, 2, 8, 3, 4});
  buffer<int> roomy(6);
  buffer<int> small(3);
  test::for_each_route([&](const test::route& way) {
    EXPECT_THAT([&] { test::run(way, items, partition_into(parting_over{5}, roomy, small)); },
                testing::Throws<capacity_error>(testing::Property(&capacity_error::needed, 4)));
    expect_part(roomy, {9, 8});
    expect_part(small, {1, 2, 3});
    test::expect_error<capacity_error>(
        [&] { test::run(way, items, partition_into(parting_over{1}, small, roomy)); },
        "partition_into: 5 items");
    expect_part(small, {9, 2, 8});
    expect_part(roomy, {1});
    test::expect_error<size_error>(
        [&] { items | test::on(way) | partition_into(parting_over{5}, roomy, roomy); }, "overlap");
  });
}

TEST_F(PartitionInto, MovesBigItems) {
  std::vector<parted_record> records(1500);
  for (int i = 0; i < 1500; ++i) std::ranges::fill(records[i].words, i / 3);
  expect_partition(test::buffer_of(records), ends_odd{}, serial_partition(records, ends_odd{}));
}

#if !defined(SLUICE_BACKEND_HOST)  // only the GPU works in chunks of about 2^30
struct near_a_gibi {
  SLUICE_FN bool operator()(index_t i) const { return (i & ((index_t{1} << 30) - 1)) < 2; }
};

TEST_F(PartitionInto, HugeFilteredInput) {
  constexpr index_t gibi = index_t{1} << 30;
  buffer<index_t> odd(3);
  buffer<index_t> even(3);
  iota((2 * gibi) + 5) | where(near_a_gibi{}) | partition_into(_1 % 2, odd, even);
  expect_part(odd, {1, gibi + 1, (2 * gibi) + 1});
  expect_part(even, {0, gibi, 2 * gibi});
}
#endif

TEST(PartitionIntoOnHost, MovesItemsThatOwnMemory) {
  std::vector<std::string> words{"a", "", "ccc"};
  std::vector<std::string> empty(3, "untouched");
  int kept = 0;
  int rest = 0;
  words | partition_into([](const auto& word) { return !word.empty(); }, counted(words, &kept),
                         counted(empty, &rest));
  EXPECT_EQ(words, (std::vector<std::string>{"a", "ccc", "ccc"}));
  EXPECT_EQ(empty, (std::vector<std::string>{"", "untouched", "untouched"}));
  EXPECT_EQ(kept, 2);
  EXPECT_EQ(rest, 1);
}

}  // namespace
