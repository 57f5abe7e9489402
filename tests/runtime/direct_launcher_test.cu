// A launch that the driver refuses falls back on the runtime, so no other test would notice it.
#if !defined(SLUICE_BACKEND_HOST)

#include <cudaTypedefs.h>

#include <cstdlib>
#include <sluice/runtime/direct_launcher.hpp>
#include <thread>

#include "support/fixtures.hpp"
#include "support/streams.cuh"

namespace {

using namespace sluice;
using DirectLauncher = test::on_device;

__global__ void count_threads(int* total) { atomicAdd(total, 1); }

/// The number of threads that ran, or -1 if the launcher declined.
int threads_launched(detail::direct_launcher& launcher, unsigned blocks, unsigned threads) {
  const test::owned_stream stream(cudaStreamDefault);
  thrust::device_vector<int> total(1);
  int* address = total.data().get();
  void* argument = static_cast<void*>(&address);
  if (!launcher.launch(reinterpret_cast<const void*>(count_threads), blocks, threads, 0,
                       stream.get(), &argument)) {
    return -1;
  }
  return total[0];
}

TEST_F(DirectLauncher, LaunchesTheGridEachTime) {
  detail::direct_launcher launcher;
  EXPECT_EQ(threads_launched(launcher, 3, 64), 192);
  EXPECT_EQ(threads_launched(launcher, 5, 7), 35);
}

TEST_F(DirectLauncher, DeclinesAFailedCallAndGoesOn) {
  detail::direct_launcher launcher;
  EXPECT_EQ(threads_launched(launcher, 1, 4096), -1);
  EXPECT_EQ(threads_launched(launcher, 2, 2), 4);
}

#if CUDART_VERSION >= 12050

[[noreturn]] void launch_in_two_cuda_contexts() {
  detail::direct_launcher launcher;
  const int first = threads_launched(launcher, 1, 8);
  void* create = nullptr;
  test::check_cuda(cudaGetDriverEntryPointByVersion("cuCtxCreate", &create, 3020, 0));
  CUcontext second = nullptr;
  if (reinterpret_cast<PFN_cuCtxCreate_v3020>(create)(&second, 0, 0) != CUDA_SUCCESS) std::_Exit(2);
  std::_Exit(first == 8 && threads_launched(launcher, 2, 8) == 16 ? 0 : 1);
}

TEST_F(DirectLauncher, ProcessFindsTheKernelInANewCudaContext) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(launch_in_two_cuda_contexts(), testing::ExitedWithCode(0), "");
}

#endif

TEST_F(DirectLauncher, ServesAThreadThatHasMadeNoCudaCall) {
  const auto items = test::device_ints({1, 0, 2});
  buffer<int> out(3);
  context ctx;
  std::thread([&] { items | on(ctx) | nonzero() | into(out); }).join();
  EXPECT_EQ(test::items_of(out), (std::vector{1, 2}));
}

}  // namespace

#endif
