// What every recipe's main() shares.
#pragma once

#include <charconv>
#include <cstdint>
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

/// The argument `name` as a whole number in [least, most].
inline std::int64_t parse_size(std::string_view text, std::string_view name, std::int64_t least,
                               std::int64_t most) {
  std::int64_t size = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
  if (error != std::errc{} || end != text.data() + text.size() || size < least || size > most) {
    throw std::runtime_error(std::string(name) + " must be a whole number from " +
                             std::to_string(least) + " to " + std::to_string(most) + ", not '" +
                             std::string(text) + "'");
  }
  return size;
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
