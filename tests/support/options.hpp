// The flags that the test executables take besides GoogleTest's.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace test {

struct option_values {
  std::optional<std::int64_t> seed;   // of the first random case
  std::optional<std::int64_t> cases;  // random cases, over all shapes
  std::optional<std::int64_t> calls;  // in the soak, over all threads
};

const option_values& options();

/// Takes one `--name=number`. Gives false for anything else.
bool parse_option(std::string_view argument);

}  // namespace test
