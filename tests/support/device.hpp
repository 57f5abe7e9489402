// Skips tests on a machine that cannot run them.
#pragma once

#include <gtest/gtest.h>

namespace test {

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
