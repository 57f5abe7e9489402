// From a file to its bytes, and from those to text.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace recipe {

/// Throws `std::runtime_error`. `place` is a file, a line of one, or an argument.
[[noreturn]] void fail(const std::string& place, const std::string& cause);

/// The place that is line `number` of `file`, counting from 1.
[[nodiscard]] std::string line_of(const std::string& file, std::size_t number);

[[nodiscard]] std::string read_bytes(const std::filesystem::path& path);

/// Whether `c` is a control character other than white space.
[[nodiscard]] bool is_control(unsigned char c);

/// Removes the first line from `text`, and gives it. It ends in LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

/// Drops any byte-order mark. UTF-16 with such a mark becomes UTF-8, and other bytes stay as they
/// are. Throws if they are a gzip or zip file.
[[nodiscard]] std::string decode(const std::string& file, std::string bytes);

[[nodiscard]] bool is_utf8(std::string_view text);

/// Reads UTF-8, or UTF-16 with a byte-order mark, as UTF-8 without terminal colour codes. Throws
/// `std::runtime_error`, naming the file and the cause, for anything else.
[[nodiscard]] std::string read_text(const std::filesystem::path& path);

}  // namespace recipe
