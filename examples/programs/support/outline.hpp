// Lets patterns that are written in ASCII apply to any script.
#pragma once

#include <string>
#include <string_view>

namespace recipe {

/// Stands for a digit outside ASCII. It is a control character, so no text has it already.
constexpr char foreign_digit = '\1';

/// UTF-8 `text` with each letter outside ASCII as `x` if it is in lower case, or else `X`, and each
/// such digit as `foreign_digit`. Everything else stays, invalid bytes included.
[[nodiscard]] std::string outline(std::string_view text);

}  // namespace recipe
