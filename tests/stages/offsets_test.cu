#include <cstdint>

#include "support/oracle.hpp"

namespace {

using namespace sluice;
using Offsets = test::on_device;

TEST_F(Offsets, EndInTheTotalWhoseOriginIsTheLength) {
  test::expect_stage(offsets(), [](const test::tagged_items<int>& in) {
    test::tagged_items<std::int64_t> out;
    std::int64_t total = 0;
    for (const auto& [origin, value] : in) {
      out.emplace_back(origin, total);
      total += value;
    }
    out.emplace_back(std::ssize(in), total);
    return out;
  });
}

TEST(OffsetsOnHost, NeedRoomForOneMore) {
  const std::vector<int> counts{2, 0, 3};
  std::vector<std::int64_t> out(3);
  EXPECT_THROW(counts | offsets() | into(out), size_error);
  out.resize(4);
  counts | offsets() | into(out);
  EXPECT_EQ(out, (std::vector<std::int64_t>{0, 2, 2, 5}));
}

TEST(OffsetsOnHost, CountTheTotalsOriginInTheNarrowingCheck) {
  const auto last_origin = on(host) | offsets() | indices<std::int8_t>() | max(0);
  EXPECT_EQ(iota(127) | last_origin, 127);
  EXPECT_THROW((void)(iota(128) | last_origin), size_error);
}

}  // namespace
