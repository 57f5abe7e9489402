// For word_count.cu: its data, and the serial loops that its results are checked against.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <sluice/sluice.hpp>
#include <string>
#include <utility>
#include <vector>

namespace word_count_checks {

using sluice::index_t;

using word_counts = std::vector<std::pair<std::string, index_t>>;

constexpr index_t shown_words = 10;

struct text_view {
  const unsigned char* bytes;
  index_t size;

  // The byte in lower case, or 0 if it is no part of a word.
  SLUICE_FN unsigned char letter(index_t i) const {
    const unsigned char c = at(i);
    if (c >= 0x80) return in_punctuation(i) ? 0 : c;
    if (c >= 'A' && c <= 'Z') return c - 'A' + 'a';
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') ? c : 0;
  }

  // In UTF-8, these prefixes cover no-break spaces, curly quotes and dashes.
  SLUICE_FN bool in_punctuation(index_t i) const {
    const auto starts_general = [&](index_t j) { return at(j) == 0xE2 && at(j + 1) == 0x80; };
    const auto starts_latin = [&](index_t j) {
      return at(j) == 0xC2 && (at(j + 1) & 0xC0) == 0x80;
    };
    return starts_latin(i) || starts_latin(i - 1) || starts_general(i) || starts_general(i - 1) ||
           starts_general(i - 2);
  }

  SLUICE_FN unsigned char at(index_t i) const { return i >= 0 && i < size ? bytes[i] : 0; }
};

inline text_view view_of(const std::string& text) {
  return {reinterpret_cast<const unsigned char*>(text.data()), std::ssize(text)};
}

inline word_counts loop_top_words(const std::string& text) {
  std::map<std::string, index_t> counts;
  std::string word;
  for (index_t i = 0; i <= std::ssize(text); ++i) {
    if (const unsigned char c = view_of(text).letter(i); c != 0) {
      word += static_cast<char>(c);
    } else if (!word.empty()) {
      ++counts[std::exchange(word, {})];
    }
  }
  word_counts top(counts.begin(), counts.end());
  std::ranges::stable_sort(top, std::greater<>{}, &word_counts::value_type::second);
  top.resize(std::min(std::ssize(top), shown_words));
  return top;
}

}  // namespace word_count_checks
