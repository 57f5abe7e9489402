#include <dlpack/dlpack.h>

#include <array>
#include <cstdint>
#include <sluice/interop/dlpack.hpp>

#include "support/fixtures.hpp"

namespace {

using namespace sluice;
using Dlpack = test::on_device;
using extents = std::array<std::int64_t, 2>;

DLTensor int_tensor(void* data, DLDeviceType device, int rank, extents& shape) {
  return {data, {device, 0}, rank, {kDLInt, 32, 1}, shape.data(), nullptr, 0};
}

TEST_F(Dlpack, AVectorIsASourceAndADestination) {
  auto storage = test::device_ints({9, 1, 2, 3});
  extents shape{3};
  DLTensor tensor = int_tensor(storage.data().get(), kDLCUDA, 1, shape);
  tensor.byte_offset = sizeof(int);
  device_span<const int>(tensor) | inclusive_scan() | into(device_span<int>(tensor));
  EXPECT_THAT(test::items_of(storage), testing::ElementsAre(9, 1, 3, 6));
}

TEST_F(Dlpack, AMatrixMayHaveStridedRows) {
  std::vector<int> items{1, 2, -1, 3, 4};
  auto storage = test::device_ints(items);
  extents shape{2, 2};
  extents strides{3, 1};
  DLTensor tensor = int_tensor(storage.data().get(), kDLCUDA, 2, shape);
  test::expect_items(device_matrix<int>(tensor), std::vector{1, 2, -1, 3});
  tensor.strides = strides.data();
  test::expect_items(rows(device_matrix<const int>(tensor)) | each(sum()),
                     std::vector<index_t>{3, 7});

  tensor.data = items.data();
  tensor.device.device_type = kDLCPU;
  repeat(0, 4) | into(host_matrix<int>(tensor));
  EXPECT_THAT(items, testing::ElementsAre(0, 0, -1, 0, 0));
}

TEST_F(Dlpack, AStrideThatIsNeverTakenMayBeAnything) {
  std::vector<int> items{5, 6};
  extents shape{1, 2};
  extents strides{0, 1};
  DLTensor tensor = int_tensor(items.data(), kDLCPU, 2, shape);
  tensor.strides = strides.data();
  EXPECT_EQ(host_matrix<int>(tensor) | sum(), 11);
  shape = {0, 5};
  strides = {-3, 7};
  tensor.data = nullptr;
  EXPECT_EQ(host_matrix<int>(tensor) | count(), 0);
  tensor.ndim = 1;
  EXPECT_EQ(host_span<int>(tensor) | count(), 0);
}

TEST_F(Dlpack, AMismatchNamesWhatWasWantedAndWhatCame) {
  std::vector<int> items(8);
  extents shape{2, 2};
  extents strides{1, 2};
  DLTensor tensor = int_tensor(items.data(), kDLCPU, 2, shape);
  const auto refuses = [&](const auto& open, const char* text) {
    test::expect_error<sluice_error>([&] { (void)open(); }, text);
  };
  const auto as_matrix = [&] { return host_matrix<int>(tensor); };
  const auto as_span = [&] { return host_span<int>(tensor); };

  refuses([&] { return host_matrix<float>(tensor); }, "type must be float32, but it is int32");
  refuses([&] { return host_matrix<unsigned>(tensor); }, "must be uint32, but it is int32");
  refuses([&] { return device_matrix<int>(tensor); }, "must be CUDA device 0, but it is the CPU");
  refuses(as_span, "host_span: the tensor's rank must be 1, but it is 2");
  tensor.strides = strides.data();
  refuses(as_matrix, "column stride must be 1, but it is 2");
  strides = {-2, 1};
  refuses(as_matrix, "row stride must be at least 2, but it is -2");
  tensor.ndim = 1;
  refuses(as_span, "stride must be 1, but it is -2");
  tensor.strides = nullptr;
  tensor.byte_offset = 2;
  refuses(as_span, "alignment must be 0, but it is 2");
  tensor.data = nullptr;
  refuses(as_span, "the pointer to 2 items is null");
  shape = {-1, 0};
  refuses(as_span, "-1 is negative");
  tensor.device = {kDLCUDA, 3};
  refuses(as_span, "must be the CPU, but it is CUDA device 3");
  refuses([&] { return device_span<int>(tensor); }, "CUDA device 0, but it is CUDA device 3");
  tensor.dtype.lanes = 4;
  refuses(as_span, "but it is int32 x 4");
}

}  // namespace
