// The stages that store, on more than 2^31 items. That takes a GPU's memory and speed.
#if !defined(SLUICE_BACKEND_HOST)

#include <cstdint>

#include "support/expect.hpp"

namespace {

using namespace sluice;
using Past31Bits = test::on_device;

constexpr index_t past_31_bits = (index_t{1} << 31) + 5;

struct add_bytes {
  SLUICE_FN std::uint8_t operator()(std::uint8_t a, std::uint8_t b) const { return a + b; }
};

/// From position 2^31 + 2 on.
template <class Items>
std::vector<index_t> last_three(const Items& items) {
  return items | drop(past_31_bits - 3) | to<std::vector<index_t>>();
}

TEST_F(Past31Bits, HugeScans) {
  const auto ones = repeat(std::uint8_t{1}, past_31_bits);
  EXPECT_EQ(last_three(ones | inclusive_scan(add_bytes{})), (std::vector<index_t>{3, 4, 5}));

  const auto keys = iota(past_31_bits) | transform(_1 >= past_31_bits - 2);
  EXPECT_EQ(last_three(zip(keys, ones) | scan_by_key(add_bytes{}) | transform(_2)),
            (std::vector<index_t>{3, 1, 2}));

  const thrust::device_vector<index_t> edges{0, past_31_bits - 2, past_31_bits};
  EXPECT_EQ(last_three(segments(ones, edges) | each(inclusive_scan(add_bytes{}))),
            (std::vector<index_t>{3, 1, 2}));
}

TEST_F(Past31Bits, HugeSort) {
  // The only ones are at 0 and at 2^31 + 3.
  const auto items = iota(past_31_bits) | transform(_1 % (past_31_bits - 2) == 0);
  EXPECT_EQ(last_three(items | cast<std::uint8_t>() | sort() | indices()),
            (std::vector<index_t>{past_31_bits - 1, 0, past_31_bits - 2}));
}

TEST_F(Past31Bits, HugeGroups) {
  const auto keys = iota(past_31_bits) | transform(_1 / (past_31_bits - 2));
  using row = cuda::std::tuple<index_t, index_t>;
  EXPECT_EQ(keys | distinct() | at_most(2) | indices() | to<std::vector>(),
            (std::vector<index_t>{0, past_31_bits - 2}));
  EXPECT_EQ(keys | group_by(_1, count()) | at_most(2) | to<std::vector>(),
            (std::vector<row>{{0, past_31_bits - 2}, {1, 2}}));
}

TEST_F(Past31Bits, HugeJoins) {
  const thrust::device_vector<index_t> table{past_31_bits - 1, 7, past_31_bits - 1};
  EXPECT_EQ(iota(past_31_bits) | where_in(table) | to<std::vector>(),
            (std::vector<index_t>{7, past_31_bits - 1}));
  EXPECT_EQ(iota(past_31_bits) | join(table) | transform(_2) | to<std::vector>(),
            (std::vector<index_t>{1, 0, 2}));
}

TEST_F(Past31Bits, HugeMerges) {
  const thrust::device_vector<index_t> few{5, past_31_bits - 4};
  EXPECT_EQ(last_three(merged(few, iota(past_31_bits - 2)) | indices()),
            (std::vector<index_t>{1, past_31_bits - 2, past_31_bits - 1}));
  EXPECT_EQ(intersection_of(iota(past_31_bits), few) | to<std::vector>(),
            (std::vector<index_t>{5, past_31_bits - 4}));
}

}  // namespace

#endif
