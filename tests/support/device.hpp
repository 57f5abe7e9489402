// Skips tests on a machine that cannot run them.
#pragma once

#include <gtest/gtest.h>

namespace test {

/// Whether this is the CUDA back end.
#if defined(SLUICE_BACKEND_HOST)
inline constexpr bool on_gpu = false;
#else
inline constexpr bool on_gpu = true;
#endif

/// Always true on the host back end, whose device is the CPU.
bool has_device();

/// The fixture of every test that touches device memory: `using Where = test::on_device;`.
class on_device : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_device()) GTEST_SKIP() << "no GPU";
  }
};

}  // namespace test
