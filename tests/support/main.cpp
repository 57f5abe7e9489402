#include <gtest/gtest.h>

#include <cstdio>
#include <string_view>

#include "support/options.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  for (int i = 1; i < argc; ++i) {
    if (test::parse_option(argv[i]) || std::string_view(argv[i]) == "--help") continue;
    std::fprintf(stderr, "error: '%s' is not --seed=N, --cases=N, --calls=N or a GoogleTest flag\n",
                 argv[i]);
    return 2;
  }
  return RUN_ALL_TESTS();
}
