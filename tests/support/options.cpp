#include "support/options.hpp"

#include <charconv>
#include <memory>

namespace test {
namespace {

option_values given;

bool parse(std::string_view argument, std::string_view prefix, std::optional<std::int64_t>& into) {
  if (!argument.starts_with(prefix)) return false;
  argument.remove_prefix(prefix.size());
  const char* const end = std::to_address(argument.end());
  std::int64_t number = 0;
  const auto [stop, error] = std::from_chars(std::to_address(argument.begin()), end, number);
  if (error != std::errc{} || stop != end || number < 0) return false;
  into = number;
  return true;
}

}  // namespace

const option_values& options() { return given; }

bool parse_option(std::string_view argument) {
  return parse(argument, "--seed=", given.seed) || parse(argument, "--cases=", given.cases) ||
         parse(argument, "--calls=", given.calls);
}

}  // namespace test
