#include "support/cell.hpp"

#include <regex.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <system_error>

#include "support/outline.hpp"
#include "support/text_file.hpp"

namespace recipe {
namespace {

constexpr std::string_view unicode_minus = "\xE2\x88\x92";
constexpr std::string_view separators = ",;\t|";
constexpr std::size_t shown_length = 60;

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

// Looks for a POSIX pattern early in `text`. <regex> would add ten seconds to every first build.
bool matches(std::string_view text, const char* pattern, int flags = REG_ICASE) {
  regex_t compiled;
  if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB | flags) != 0) {
    fail(pattern, "cannot compile this pattern");
  }
  const std::string start(text.substr(0, shown_length));
  const bool found = regexec(&compiled, start.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return found;
}

bool matches_in_case(std::string_view text, const char* pattern) {
  return matches(text, pattern, 0);
}

std::string_view unquote(std::string_view text) {
  const bool in_quotes = text.starts_with('"') && text.find('"', 1) == text.size() - 1;
  return in_quotes ? trim(text.substr(1, text.size() - 2)) : text;
}

std::string_view first_cell(std::string_view line) {
  return trim(line.substr(0, line.find_first_of(separators)));
}

// Spreadsheets translate their errors. Most are capitals and a mark: "#¡VALOR!", "#名称?". The rest
// look like a comment ("#TODO", "#I/O") or a header ("Rate:500"), so they are listed. [^ -~] is a
// byte outside ASCII, which also finds "#Н/Д" in an older encoding.
bool is_error(std::string_view line) {
  const std::string shape = outline(first_cell(line));
  return matches(cell_of(line), "^#(n/a|[a-z/0]+[!?])$") ||
         matches_in_case(shape, "^#([A-Z]|[^ -~])[^a-z ]* ?[!?]$") ||
         matches_in_case(shape,
                         "^#(N/[ABD]|I/T|NV|YOK|DIV/0|GETTING_DATA|HI.NYZIK|NEN._K_DISPOZICI|"
                         "NEDOSTUPN.)$") ||
         matches_in_case(first_cell(line),
                         "^#[^ -~]/[^ -~]$|^#(Н/Д|Δ/Υ)$|"
                         "^(Err[a-z]*|Fehler|Fout|Chyba|Hiba|Błąd|[^ -~]+) ?:5[0-3][0-9]$");
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view cell_of(std::string_view line) {
  line = trim(line);
  for (std::size_t last = 0; (last = line.find_last_of(separators)) != std::string_view::npos;) {
    if (!unquote(trim(line.substr(last + 1))).empty()) break;
    line = trim(line.substr(0, last));
  }
  return unquote(line);
}

std::optional<double> to_number(std::string_view text) {
  double value = 0;
  return scan_number(text, value) == std::errc{} ? std::optional(value) : std::nullopt;
}

std::string quote(std::string_view text) {
  if (text.size() <= shown_length) return "'" + std::string(text) + "'";
  std::size_t length = shown_length;
  while (length > 0 && (text[length] & 0xC0) == 0x80) --length;  // not inside a UTF-8 character
  return "'" + std::string(text.substr(0, length)) + "...'";
}

std::string why_not_a_number(std::string_view text) {
  double value = 0;
  if (scan_number(text, value) == std::errc::result_out_of_range) {
    return quote(text) + " is outside the range of a double";
  }
  if (!is_utf8(text)) return "this is not a number, and not UTF-8 text; save the file as UTF-8";
  if (is_error(text) || is_hashes(text)) {
    return quote(text) +
           " is not a number but a spreadsheet's error; mend the cell, write nan for a gap, or"
           " start a comment with '# '";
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

// A damaged number ("1.2.3", "O.5", "?4", "０．５") or a mark for a missing one must not pass for a
// header, since dropping it would shift every index.
bool is_header(std::string_view cell) {
  const std::string shape = outline(cell);
  const bool starts_as_number = matches(shape, "^[^a-z]*[0-9]");
  const bool is_foreign_number =
      shape.find(foreign_digit) != std::string::npos && !matches(shape, "[a-z]");
  const bool has_typo = matches(shape, "^[a-z][-+]?[0-9]*[.][0-9]|^[ol][0-9]{2,}$");
  const bool marks_a_gap =
      matches(cell, "^(n/?a|n/d|н/д|Н/Д|k[.] ?a[.]|null|none|#.*|[[:punct:] ]*|–|—|[-+]?∞)$");
  return !starts_as_number && !is_foreign_number && !has_typo && !marks_a_gap && !is_error(cell);
}

bool is_hashes(std::string_view line) {
  const std::string_view first = first_cell(line);
  return first.size() > 1 && first.find_first_not_of('#') == std::string_view::npos;
}

bool is_comment(std::string_view line) {
  if (line.starts_with("# ")) return true;
  return line.starts_with('#') && !is_hashes(line) && !is_error(line);
}

}  // namespace recipe
