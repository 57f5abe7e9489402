#include "support/signal_file.hpp"

#include <iconv.h>
#include <regex.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <memory>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

namespace recipe {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
constexpr std::string_view unicode_minus = "\xE2\x88\x92";
constexpr std::size_t shown_length = 60;

[[noreturn]] void fail(const std::string& place, const std::string& cause) {
  throw std::runtime_error(place + ": " + cause);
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

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view unquote(std::string_view text) {
  const bool in_quotes = text.starts_with('"') && text.find('"', 1) == text.size() - 1;
  return in_quotes ? trim(text.substr(1, text.size() - 2)) : text;
}

// Whether `text` is all one number, and one that a double can hold.
std::errc scan_number(std::string_view text, double& value) {
  const bool negate = text.starts_with(unicode_minus);
  if (negate || text.starts_with('+')) {
    text.remove_prefix(negate ? unicode_minus.size() : 1);
    if (text.starts_with('-')) return std::errc::invalid_argument;
  }
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
  if (negate) value = -value;
  return end == last ? error : std::errc::invalid_argument;
}

std::optional<double> to_number(std::string_view text) {
  double value = 0;
  return scan_number(text, value) == std::errc{} ? std::optional(value) : std::nullopt;
}

// Looks for a POSIX pattern early in `text`, ignoring case. <regex> would add ten
// seconds to every first build.
bool matches(std::string_view text, const char* pattern) {
  regex_t compiled;
  if (regcomp(&compiled, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0) {
    fail(pattern, "cannot compile this pattern");
  }
  const std::string start(text.substr(0, shown_length));
  const bool found = regexec(&compiled, start.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return found;
}

std::string quote(std::string_view text) {
  return "'" + std::string(text.substr(0, shown_length)) +
         (text.size() > shown_length ? "...'" : "'");
}

std::string why_not_a_number(std::string_view text) {
  double value = 0;
  if (scan_number(text, value) == std::errc::result_out_of_range) {
    return quote(text) + " is outside the range of a double";
  }
  if (matches(text, "^[-+]?[0-9]*(,[0-9]+(e[-+]?[0-9]+)?|(,[0-9]{3})+([.][0-9]+)?)$")) {
    return quote(text) +
           " is ambiguous: it may have a decimal comma, a thousands separator or two columns;"
           " write one number, with a decimal point";
  }
  if (matches(text, "[,;\t|]|[0-9.] +[-+.0-9]")) {
    return quote(text) + " is ambiguous: it has several columns; keep only the one to read";
  }
  return quote(text) + " is not a number; write one like 1.5 or -2e-3";
}

// A header starts with a word. A damaged number ("1.2.3", "O.5", "?4") or a mark for a missing one
// must not pass for a header, since dropping it would shift every index.
bool is_header(std::string_view line) {
  const bool starts_as_number = matches(line, "^[^a-z]*[0-9]");
  const bool has_typo = matches(line, "^[a-z][-+]?[0-9]*[.][0-9]|^[ol][0-9]{2,}$");
  const bool marks_a_gap = matches(line, "^(n/?a|null|none|#.*|[[:punct:] ]*|–|—)$");
  return !starts_as_number && !has_typo && !marks_a_gap;
}

// "#N/A" and "#DIV/0!" are a spreadsheet's failed cells, each in the place of a sample.
bool is_comment(std::string_view line) {
  return line.starts_with('#') && !matches(line, "^#(n/a|[a-z/0]+[!?])$");
}

// Removes the first line from `text`. It ends in LF, CRLF or CR.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

std::string utf16_to_utf8(const std::string& file, std::string bytes) {
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) != -1) {
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
  }
  if (in_left != 0) fail(file, "this UTF-16 text is truncated or damaged; save it again as UTF-8");
  text.resize(text.size() - out_left);
  return text;
}

std::string decode(const std::string& file, std::string bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    bytes = utf16_to_utf8(file, std::move(bytes));
  }
  if (bytes.starts_with(utf8_mark)) bytes.erase(0, utf8_mark.size());
  return bytes;
}

std::vector<double> parse_text(const std::string& file, std::string_view text) {
  if (std::ranges::any_of(text, is_control)) {
    fail(file, "this is not plain text; save text as UTF-8, or name raw floats .f32 or .f64");
  }

  std::vector<double> samples;
  bool header_allowed = true;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trim(take_line(text));
    if (line.empty() || is_comment(line)) continue;
    const std::string_view cell = unquote(line);
    const auto place = [&] { return file + ", line " + std::to_string(number); };
    if (cell.empty()) fail(place(), "the cell is empty; delete the line, or write nan for a gap");
    if (const auto sample = to_number(cell)) {
      samples.push_back(*sample);
    } else if (!header_allowed || !is_header(cell)) {
      fail(place(), why_not_a_number(cell));
    }
    header_allowed = false;
  }
  return samples;
}

// A few floats may spell text by chance; several lines that end in a number do not.
bool looks_like_text(std::string_view bytes) {
  if (std::ranges::any_of(bytes, is_control)) return false;
  bytes = trim(bytes);
  const std::size_t last_break = bytes.find_last_of("\r\n");
  return last_break != std::string_view::npos && to_number(trim(bytes.substr(last_break)));
}

template <class Float>
std::vector<double> parse_raw(const std::string& file, std::string_view bytes) {
  static_assert(std::endian::native == std::endian::little);
  if (looks_like_text(bytes)) fail(file, "this is text, not raw floats; rename it to .txt");
  if (bytes.starts_with("\x93NUMPY")) {
    fail(file, "this is a .npy file, not raw floats; write it with ndarray.tofile");
  }
  if (bytes.size() % sizeof(Float) != 0) {
    fail(file, "truncated: " + std::to_string(bytes.size()) + " bytes is not a whole number of " +
                   std::to_string(sizeof(Float)) + "-byte floats");
  }
  std::vector<double> samples(bytes.size() / sizeof(Float));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    Float sample = 0;
    std::memcpy(&sample, &bytes[i * sizeof(Float)], sizeof(Float));
    samples[i] = sample;
  }
  return samples;
}

std::vector<double> parse_by_extension(const std::filesystem::path& path, std::string bytes) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  if (extension == ".f32") return parse_raw<float>(path, bytes);
  if (extension == ".f64") return parse_raw<double>(path, bytes);
  return parse_text(path, decode(path, std::move(bytes)));
}

}  // namespace

std::vector<double> read_signal(const std::filesystem::path& path) {
  std::vector<double> samples = parse_by_extension(path, read_bytes(path));
  if (samples.empty()) fail(path, "there are no numbers in it");
  return samples;
}

std::string read_text(const std::filesystem::path& path) { return decode(path, read_bytes(path)); }

double parse_number(std::string_view text, std::string_view what) {
  const std::optional<double> value = to_number(trim(text));
  if (value && !std::isnan(*value)) return *value;
  fail(std::string(what), value ? quote(text) + " is not a number" : why_not_a_number(trim(text)));
}

}  // namespace recipe
