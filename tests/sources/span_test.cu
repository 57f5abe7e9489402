#include "support/data.hpp"
#include "support/expect.hpp"

namespace {

using namespace sluice;
using Span = test::on_device;

TEST_F(Span, ReadsAndWritesAtAnyAlignment) {
  const auto values = test::random_items<std::int8_t>(5000, 1, 99);
  const thrust::device_vector<std::int8_t> in(values);
  for (const index_t shift : {0, 1, 7, 15}) {
    const index_t n = 4097;
    std::vector<std::int8_t> expected(values.size());
    std::copy_n(values.begin() + shift, n, expected.begin() + 16 - shift);
    test::for_each_route([&](const test::route& way) {
      thrust::device_vector<std::int8_t> out(values.size());
      test::run(way, device_span(in.data() + shift, n),
                into(device_span(out.data() + 16 - shift, n)));
      EXPECT_TRUE(test::same_items(test::download(out.data().get(), 5000), expected));
    });
  }
}

TEST_F(Span, MayBeEmptyAndNull) {
  test::expect_stored(device_span<int>(nullptr, 0) | where(_1 > 0), std::vector<int>{});
}

TEST(SpanOnHost, ReadsAndWrites) {
  std::vector<int> values{1, 2, 3, 4, 5};
  host_span(values.data(), 2) | transform(_1 * 10) | into(host_span(values.data() + 2, 2));
  EXPECT_EQ(values, (std::vector<int>{1, 2, 10, 20, 5}));
}

TEST(SpanOnHost, RefusesABadSizeOrPointer) {
  int value = 0;
  test::expect_error<size_error>([&] { return host_span(&value, -2); }, "host_span: the size -2");
  test::expect_error<size_error>([] { return host_span<int>(nullptr, 3); }, "3 items is null");
}

}  // namespace
