// What every recipe's main() shares.
#pragma once

#include <cstdio>
#include <exception>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace recipe {

using arguments = std::span<const std::string_view>;

/// Ends the recipe with an error unless the pipeline and the loop agree.
inline void require_agreement(bool agree, std::string_view what) {
  if (!agree) throw std::runtime_error(std::string(what) + ": the pipeline and the loop differ");
}

/// Calls `body` with the command line's arguments, and turns an exception into a message and a
/// non-zero exit status.
inline int run(int argc, char** argv, void (*body)(arguments)) {
  try {
    body(std::vector<std::string_view>(argv + 1, argv + argc));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}

}  // namespace recipe
