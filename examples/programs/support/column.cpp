#include "support/column.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "support/cell.hpp"
#include "support/text_file.hpp"

namespace recipe {
namespace {

struct row {
  std::size_t number;  // of its line, from 1
  std::string_view line;
  std::string_view cell;
};

[[noreturn]] void refuse(const std::string& file, const row& r, const std::string& advice = "") {
  const std::string cause = r.cell.empty()
                                ? "the cell is empty; delete the line, or write nan for a gap"
                                : why_not_a_number(r.cell);
  fail(line_of(file, r.number), cause + advice);
}

// Excel's "sep=;" names the separator, which one column does not need.
bool names_separator(const row& r) {
  return r.number == 1 && r.cell.starts_with("sep=") && r.cell.size() <= 5;
}

// A run of # may be a cell, so it counts as a comment only in a block of # lines that has one.
std::vector<row> without_comments(const std::vector<row>& rows) {
  const auto is_marked = [](const row& r) { return r.line.starts_with('#'); };
  std::vector<row> kept;
  for (auto first = rows.begin(); first != rows.end();) {
    const std::span block(
        first, is_marked(*first) ? std::find_if_not(first, rows.end(), is_marked) : first + 1);
    const bool is_banner = std::ranges::any_of(block, is_comment, &row::line);
    for (const row& r : block) {
      const bool is_rule = is_banner && is_hashes(r.line);
      if (!r.line.empty() && !is_comment(r.line) && !is_rule) kept.push_back(r);
    }
    first += std::ssize(block);
  }
  return kept;
}

// Title rows are refused, since they cannot be told from a header and samples that are words.
void refuse_titles(const std::string& file, const std::vector<row>& top) {
  if (top.size() < 2 || !is_header(top.back().cell)) return;
  const std::string header = "line " + std::to_string(top.back().number);
  fail(line_of(file, top.front().number),
       quote(top.front().cell) + " looks like a title above the header " + quote(top.back().cell) +
           " on " + header + "; put '# ' before each title row, or make " + header + " a number");
}

// `top` is what stands above the first sample, or the whole of a file that has none.
void check_header(const std::string& file, std::vector<row> top, bool has_samples) {
  if (top.empty()) return;
  // A run of # above the header is a rule.
  if (is_header(top.back().cell)) {
    std::erase_if(top, [](const row& r) { return is_hashes(r.line); });
  }
  if (has_samples) refuse_titles(file, top);
  if (!is_header(top[0].cell)) refuse(file, top[0]);
  if (top.size() == 1) return;
  const std::string advice =
      "; if line " + std::to_string(top[0].number) + " is a title, put '# ' before it";
  refuse(file, top[1], top[1].cell.empty() || is_header(top[1].cell) ? advice : "");
}

}  // namespace

std::vector<double> parse_column(const std::string& file, std::string_view text) {
  if (std::ranges::any_of(text, is_control)) {
    fail(file, "this is not plain text; save text as UTF-8, or name raw floats .f32 or .f64");
  }

  std::vector<double> samples;
  std::vector<row> others;  // since the last sample
  const auto check_others = [&](bool sample_follows) {
    const std::vector<row> rows = without_comments(std::exchange(others, {}));
    if (samples.empty()) {
      check_header(file, rows, sample_follows);
    } else if (!rows.empty()) {
      refuse(file, rows.front());
    }
  };
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trim(take_line(text));
    const row r{.number = number, .line = line, .cell = cell_of(line)};
    if (const auto sample = to_number(r.cell)) {
      check_others(true);
      samples.push_back(*sample);
    } else if (!names_separator(r)) {
      others.push_back(r);
    }
  }
  check_others(false);
  return samples;
}

}  // namespace recipe
