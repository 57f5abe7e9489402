// Text with one number a line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace recipe {

/// The numbers of `text`. Throws `std::runtime_error`, naming `file`, the line and the cause.
[[nodiscard]] std::vector<double> parse_column(const std::string& file, std::string_view text);

}  // namespace recipe
