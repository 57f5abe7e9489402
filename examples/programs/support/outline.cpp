#include "support/outline.hpp"

#include <algorithm>
#include <array>
#include <cwchar>
#include <locale>
#include <memory>
#include <stdexcept>

#include "support/text_file.hpp"

namespace recipe {
namespace {

// Not the user's locale, so that a file reads the same for everyone.
const std::locale& unicode() {
  static const std::locale locale = [] {
    try {
      return std::locale("C.UTF-8");
    } catch (const std::runtime_error&) {
      fail("C.UTF-8", "this locale is needed for headers and comments outside ASCII; install it");
    }
  }();
  return locale;
}

// The C library counts these as letters: Arabic, Indic, South-East Asian and full-width digits.
bool is_foreign_digit(wchar_t c) {
  constexpr std::array<wchar_t, 17> zeros{0x660, 0x6F0, 0x966,  0x9E6,  0xA66, 0xAE6,
                                          0xB66, 0xBE6, 0xC66,  0xCE6,  0xD66, 0xE50,
                                          0xED0, 0xF20, 0x1040, 0x17E0, 0xFF10};
  return std::ranges::any_of(zeros, [&](wchar_t zero) { return c >= zero && c <= zero + 9; });
}

// Decodes the first character into `c`. Gives its length in bytes, or 0 if it is invalid.
std::size_t first_character(std::string_view text, wchar_t& c) {
  std::mbstate_t state{};
  const char* next = nullptr;
  wchar_t* written = nullptr;
  std::use_facet<std::codecvt<wchar_t, char, std::mbstate_t>>(unicode()).in(
      state, std::to_address(text.begin()), std::to_address(text.end()), next, &c, &c + 1, written);
  return written == &c ? 0 : next - text.data();
}

}  // namespace

std::string outline(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    wchar_t c = 0;
    const bool is_ascii = static_cast<unsigned char>(text.front()) < 0x80;
    const std::size_t length = is_ascii ? 0 : first_character(text, c);
    if (length != 0 && is_foreign_digit(c)) {
      result += foreign_digit;
    } else if (length != 0 && std::isalpha(c, unicode())) {
      result += std::islower(c, unicode()) ? 'x' : 'X';
    } else {
      result += text.substr(0, std::max<std::size_t>(length, 1));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

}  // namespace recipe
