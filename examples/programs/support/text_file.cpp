#include "support/text_file.hpp"

#include <iconv.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace recipe {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

// Gives nothing unless all the bytes are valid in `encoding`.
std::optional<std::string> to_utf8(const char* encoding, std::string bytes) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) fail(encoding, "iconv cannot read it");
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left != 0) return std::nullopt;
  text.resize(text.size() - out_left);
  return text;
}

void require_utf8(const std::string& file, std::string_view text) {
  if (is_utf8(text)) return;
  std::size_t number = 1;
  while (is_utf8(take_line(text))) ++number;
  fail(line_of(file, number),
       "this is not UTF-8 text; save it as UTF-8, or unpack it if compressed");
}

// A colour code ends in "m", which would join the word after it.
std::string without_colour_codes(std::string_view text) {
  std::string plain;
  for (std::size_t start = 0; (start = text.find("\x1B[")) != std::string_view::npos;) {
    const std::size_t last = text.find_first_not_of("0123456789;:", start + 2);
    if (last == std::string_view::npos) break;
    const bool is_code = text[last] == 'm' || text[last] == 'K';  // grep adds the K
    plain += text.substr(0, is_code ? start : last);
    text.remove_prefix(is_code ? last + 1 : last);
  }
  return plain += text;
}

// Archives and unmarked UTF-16 can be valid UTF-8, while real text may have a stray NUL or Ctrl-Z.
bool is_full_of_controls(std::string_view text) {
  const auto controls = std::ranges::count_if(text, is_control);
  return controls > 1 && controls > std::ssize(text) / 8;
}

}  // namespace

void fail(const std::string& place, const std::string& cause) {
  throw std::runtime_error(place + ": " + cause);
}

std::string line_of(const std::string& file, std::size_t number) {
  return file + ", line " + std::to_string(number);
}

std::string read_bytes(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) fail(path, "this is a folder, not a file");
  const std::ifstream file(path, std::ios::binary);
  if (!file) fail(path, "cannot open it: " + std::generic_category().message(errno));
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

bool is_control(unsigned char c) { return std::iscntrl(c) != 0 && std::isspace(c) == 0; }

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

std::string decode(const std::string& file, std::string bytes) {
  if (bytes.starts_with("\x1F\x8B")) fail(file, "this is compressed with gzip; unpack it first");
  if (bytes.starts_with("PK\3\4")) {
    fail(file, "this is a zip archive, as .xlsx and .docx are; unpack it, or export it as text");
  }
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    std::optional<std::string> text = to_utf8("UTF-16", std::move(bytes));
    if (!text) fail(file, "this UTF-16 text is truncated or damaged; save it again as UTF-8");
    bytes = std::move(*text);
  }
  if (bytes.starts_with(utf8_mark)) bytes.erase(0, utf8_mark.size());
  return bytes;
}

bool is_utf8(std::string_view text) { return to_utf8("UTF-8", std::string(text)).has_value(); }

std::string read_text(const std::filesystem::path& path) {
  std::string text = without_colour_codes(decode(path, read_bytes(path)));
  require_utf8(path, text);
  if (is_full_of_controls(text)) {
    fail(path, "this is not UTF-8 text: it is full of control characters; save it as UTF-8");
  }
  return text;
}

}  // namespace recipe
