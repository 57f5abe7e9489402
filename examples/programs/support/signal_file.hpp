#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace recipe {

/// Reads raw little-endian floats from a `.f32` or `.f64` file, and from any other, text with a
/// number a line. Text may be UTF-8 or UTF-16, and have a header line, blank lines and `#`
/// comments. Throws `std::runtime_error`, naming the file, the line and the cause, rather than
/// guess.
[[nodiscard]] std::vector<double> read_signal(const std::filesystem::path& path);

/// Reads a number from the command line. Throws `std::runtime_error`, which calls it `what`, if
/// `text` is anything else, NaN included.
[[nodiscard]] double parse_number(std::string_view text, std::string_view what);

}  // namespace recipe
