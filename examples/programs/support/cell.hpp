// What one line of a column holds: a number, a header, a comment or a spreadsheet's error.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace recipe {

[[nodiscard]] std::string_view trim(std::string_view text);

/// A line without its blanks, its quotes and any empty cells at its end.
[[nodiscard]] std::string_view cell_of(std::string_view line);

[[nodiscard]] std::optional<double> to_number(std::string_view text);

/// The start of `text`, in quotes, for a message.
[[nodiscard]] std::string quote(std::string_view text);

[[nodiscard]] std::string why_not_a_number(std::string_view text);

/// Whether `cell` starts with a word of any script, and is no damaged or missing number.
[[nodiscard]] bool is_header(std::string_view cell);

/// Whether `line` is only a run of `#`: a rule in a comment, or a number too wide for its column.
[[nodiscard]] bool is_hashes(std::string_view line);

/// Whether `line` starts with `#`, and cannot be a spreadsheet's cell.
[[nodiscard]] bool is_comment(std::string_view line);

}  // namespace recipe
