// Which keys are equal, and whose function a call finds.
#include <cuda/std/utility>
#include <limits>
#include <string>
#include <utility>

#include "support/oracle.hpp"

#if !defined(SLUICE_BACKEND_HOST)
#include <cuda_fp16.h>
#endif

namespace {

using namespace sluice;
using KeyTypes = test::on_device;
using doubles = std::numeric_limits<double>;
using places = std::vector<index_t>;

TEST_F(KeyTypes, AllNansAreOneKeyAndSoAreBothZeros) {
  const auto items = test::buffer_of(
      std::vector<float>{-0.F, test::nan, 0.F, -test::nan, test::infinity, 0x1p-149F});
  test::expect_stored(items | group_ids(), places{0, 1, 0, 1, 2, 3});
  const auto table =
      test::buffer_of(std::vector<double>{0.1, -doubles::quiet_NaN(), 0, doubles::infinity()});
  test::expect_stored(items | index_in(table), places{2, 1, 2, 1, 3, -1});
}

#if !defined(SLUICE_BACKEND_HOST)
TEST_F(KeyTypes, HalvesCompareByValue) {
  const auto table = test::buffer_of(std::vector<float>{0.1F, 0.5F, 70'000});
  const auto items = test::buffer_of(std::vector<double>{0.5, 0.1, 70'000, doubles::infinity()});
  test::expect_stored(items | index_in(table | cast<__half>()), places{1, -1, -1, 2});
}
#endif

TEST(KeyTypesOnHost, IntegersCompareByValue) {
  const std::vector<std::int64_t> items{-1, 255, 256, 0, 1};
  EXPECT_EQ(items | index_in(std::vector<std::uint8_t>{0, 255}) | to<std::vector>(),
            (places{-1, 1, -1, 0, -1}));
  EXPECT_EQ(items | index_in(std::vector<std::uint64_t>{UINT64_MAX, 256}) | to<std::vector>(),
            (places{-1, -1, 1, -1, -1}));
  EXPECT_EQ(items | index_in(std::vector<bool>{true}) | to<std::vector>(),
            (places{-1, -1, -1, -1, 0}));
}

TEST(KeyTypesOnHost, FloatsCompareByValue) {
  const std::vector<double> items{0.1, 0.5, 1e300};
  EXPECT_EQ(items | index_in(std::vector<float>{0.1F, 0.5F, test::infinity}) | to<std::vector>(),
            (places{-1, 1, -1}));
}

enum class suit : std::uint8_t { clubs, hearts };

TEST(KeyTypesOnHost, PairsAndTuplesCompareByElementAndIgnorePadding) {
  const std::vector<std::pair<suit, double>> items{
      {suit::hearts, -0.0}, {suit::clubs, 0}, {suit::hearts, 0}};
  EXPECT_EQ(items | group_ids() | to<std::vector>(), (places{0, 1, 0}));
  const std::vector<cuda::std::tuple<suit, float>> table{{suit::clubs, 1.F}, {suit::hearts, 0.F}};
  EXPECT_EQ(items | index_in(table) | to<std::vector>(), (places{1, -1, 1}));
}

}  // namespace

// A program's own functions, with names that Sluice has too.
namespace own_names {

inline int join(const std::vector<std::string>& /*words*/) { return 1; }
inline int join(const std::vector<int>& /*numbers*/, const std::string& /*separator*/) { return 2; }
inline int merged(const std::vector<int>& /*a*/, const std::vector<int>& /*b*/) { return 3; }
template <class T>
int distinct(const std::vector<T>& /*items*/) {
  return 4;
}
inline int upper_bound(const std::vector<int>& /*items*/, long /*value*/) { return 5; }
inline int where_in(const std::vector<int>& /*items*/) { return 6; }

}  // namespace own_names

namespace calls_own_names {

using namespace own_names;
using namespace sluice;

TEST(KeyTypesOnHost, AProgramsOwnFunctionsKeepTheirCalls) {
  std::vector<int> numbers;  // NOLINT(misc-const-correctness): a forwarding reference would win
  EXPECT_EQ(join(std::vector<std::string>{"a"}), 1);
  EXPECT_EQ(join(numbers, ", "), 2);
  EXPECT_EQ(merged(numbers, numbers), 3);
  EXPECT_EQ(distinct(numbers), 4);
  EXPECT_EQ(upper_bound(numbers, 1), 5);
  EXPECT_EQ(where_in(numbers), 6);
}

}  // namespace calls_own_names
