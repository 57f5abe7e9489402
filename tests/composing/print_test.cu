#include <cstddef>
#include <cstdint>
#include <iomanip>
#include <sstream>
#include <string>
#include <utility>

#include "support/fixtures.hpp"

#if !defined(SLUICE_BACKEND_HOST)
#include <cuda_fp16.h>
#endif

namespace printing {

struct point {
  int x;
};

std::ostream& operator<<(std::ostream& out, const point& p) { return out << "x=" << p.x; }
std::ostream& operator<<(std::ostream& out, const sluice::buffer<point>& /*items*/) {
  return out << "the user's own";
}

enum class colour : std::uint8_t { red = 65 };

template <class T>
std::string text_of(const T& printable) {
  std::ostringstream out;
  out << std::boolalpha << std::setprecision(3) << printable;
  return out.str();
}

}  // namespace printing

namespace {

using namespace sluice;
using printing::text_of;
using Print = test::on_device;

TEST_F(Print, ShowsBothEndsPastTwentyItems) {
  const std::string head = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, ";
  for (const auto& [n, expected] :
       {std::pair<int, std::string>{0, "[]"},
        {1, "[0]"},
        {20, head + "10, 11, 12, 13, 14, 15, 16, 17, 18, 19]"},
        {21, head + "..., 11, 12, 13, 14, 15, 16, 17, 18, 19, 20] (21 items)"},
        {1000, head + "..., 990, 991, 992, 993, 994, 995, 996, 997, 998, 999] (1000 items)"}}) {
    const buffer<int> stored = iota(n);
    EXPECT_EQ(text_of(iota(n)), expected);
    EXPECT_EQ(text_of(iota(n) | on(host)), expected);
    EXPECT_EQ(text_of(iota(5000) | where(_1 < n)), expected);
    EXPECT_EQ(text_of(stored), expected);
    EXPECT_EQ(text_of(stored | sort()), expected);
  }
  EXPECT_EQ(text_of(buffer<int>()), "[]");
  EXPECT_THAT(text_of(iota(index_t{1} << 40)), testing::EndsWith("] (1099511627776 items)"));
}

TEST_F(Print, EachKindOfItem) {
  EXPECT_EQ(text_of(zip(iota(2), zip(repeat('a', 2), repeat(0.12345, 2)))),
            "[(0, (a, 0.123)), (1, (a, 0.123))]");
  EXPECT_EQ(text_of(iota(2) | transform(_1 > 0)), "[0, 1]");
  EXPECT_EQ(text_of(zip(repeat(std::uint8_t{65}, 1), repeat(std::int8_t{-1}, 1),
                        repeat(std::byte{66}, 1), repeat(printing::colour::red, 1))),
            "[(65, -1, 66, 65)]");
  EXPECT_EQ(text_of(repeat(cuda::std::pair(1, true), 1)), "[(1, 1)]");
  EXPECT_EQ(text_of(repeat(printing::point{4}, 1)), "[x=4]");
  EXPECT_EQ(text_of(std::vector<std::string>{"b", "a"} | reverse()), "[a, b]");
#if !defined(SLUICE_BACKEND_HOST)
  EXPECT_EQ(text_of(repeat(__half(1.5F), 1)), "[1.5]");
#endif
}

TEST_F(Print, AScalarIsItsBareValue) {
  scalar<cuda::std::tuple<int, bool>> both({7, true});
  EXPECT_EQ(text_of(scalar<std::uint8_t>(200)), "200");
  EXPECT_EQ(text_of(both), "(7, 1)");
}

TEST_F(Print, ThrowsAFaultBeforeItWritesAnything) {
  std::ostringstream out;
  test::expect_error<index_error>([&] { out << (iota(3) | gather(iota(2))); }, "gather");
  EXPECT_EQ(out.str(), "");
}

TEST_F(Print, GivesWayToAUsersOwnOperator) {
  EXPECT_EQ(text_of(buffer<printing::point>(1)), "the user's own");
}

}  // namespace
