#include <cuda/std/array>
#include <cuda/std/mdspan>

#include "support/expect.hpp"

namespace {

using namespace sluice;
using Mdspan = test::on_device;

using plane = cuda::std::dextents<int, 2>;

template <class T>
auto strided_plane(T* data, int height, int width, int down, int across) {
  const cuda::std::layout_stride::mapping<plane> strides(plane(height, width),
                                                         cuda::std::array{down, across});
  return matrix(cuda::std::mdspan(data, strides));
}

TEST_F(Mdspan, IsReadInRowMajorOrderWhateverItsLayout) {
  const thrust::device_vector<int> storage(std::vector<int>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
  const int* data = storage.data().get();
  using column_major = cuda::std::mdspan<const int, plane, cuda::std::layout_left>;
  test::expect_stored(matrix(cuda::std::mdspan(data, 2, 3)), std::vector<int>{0, 1, 2, 3, 4, 5});
  test::expect_stored(matrix(column_major(data, 2, 3)), std::vector<int>{0, 2, 4, 1, 3, 5});
  test::expect_stored(strided_plane(data, 2, 2, 7, 2), std::vector<int>{0, 2, 7, 9});
  test::expect_stored(matrix(column_major(nullptr, 0, 2)), std::vector<int>{});
}

TEST(MdspanOnHost, IsADestinationBetweenTheElementsOfItsSource) {
  std::vector<int> storage{1, 0, 2, 0, 3, 0, 4, 0};
  strided_plane(storage.data(), 2, 2, 4, 2) | on(host) | transform(-_1) |
      into(strided_plane(storage.data() + 1, 2, 2, 4, 2));
  EXPECT_EQ(storage, (std::vector<int>{1, -1, 2, -2, 3, -3, 4, -4}));
}

TEST(MdspanOnHost, RefusesANullPointer) {
  test::expect_error<size_error>([] { return strided_plane<int>(nullptr, 2, 2, 2, 1); }, "null");
}

#if __has_include(<cuda/__mdspan/host_device_mdspan.h>)
TEST(MdspanOnHost, RunsWhereItsAccessorSays) {
  std::vector<int> storage{1, 2, 3, 4};
  EXPECT_EQ(matrix(cuda::host_mdspan<int, plane>(storage.data(), 2, 2)) | sum(), 10);
}
#endif

}  // namespace
